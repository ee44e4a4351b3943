/* Hough lines and Canny edges beside NPP and OpenCV. */
#include "bench.h"
#include "tests/support/drawings.h"
#include "tests/support/mazes.h"

enum { LINES = 8, PAGE_WIDTH = 6000, PAGE_HEIGHT = 4000 };

#define CANNY_HIGH 0.2

/* With `edges` it times an output too, and stores it there. `list` may be NULL. */
static double time_step(WpBackend *backend, const WpImage *image, const char *step, WpImage *edges,
                        GArray **list)
{
    if (!backend)
        return 0;
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(step, NULL);
    g_auto(WpBuffer) src = wp_buffer_from_host(backend, wp_image_view(image));
    g_auto(WpBuffer) dst = edges ? wp_buffer_new(backend, src.view) : (WpBuffer){0};
    Job job = {backend, recipe, .src = src.view, .dst = dst.view, .frames = 1};
    double ms =
        median_ms(run_kernels, &job, backend->uses_host_memory ? HOST_SAMPLES : GPU_SAMPLES);
    if (edges)
        wp_backend_read(backend, &dst.view, edges->pixels);
    if (list && *list) {
        const GArray *again = last_findings()->list;
        g_assert_cmpmem(again->data, again->len * sizeof(double), (*list)->data,
                        (*list)->len * sizeof(double));
    } else if (list) {
        *list = g_array_ref(last_findings()->list);
    }
    return ms;
}

/* Its answer goes to `answer`, which has the image's size. */
static double time_npp(const Machine *machine, WpPeerWork work, const WpImage *image,
                       double threshold, WpImage *answer)
{
    const WpPeer *peer = machine->kernels_only ? NULL : machine->peers;
    while (peer && peer->name && peer->work != work)
        peer++;
    if (!peer || !peer->name)
        return 0;
    g_auto(WpBuffer) src = wp_buffer_from_host(machine->gpu, wp_image_view(image));
    g_auto(WpBuffer) dst = wp_buffer_new(machine->gpu, src.view);
    wp_backend_finish(machine->gpu, NULL);
    double ms =
        median_ms(run_peer, &(PeerRun){peer, {src.view, dst.view, .size = threshold}}, GPU_SAMPLES);
    download(machine->gpu, dst.view, answer);
    return ms;
}

/* Returns the numbers that follow the time. */
static GArray *time_opencv(const Machine *machine, const char *work, const WpImage *image,
                           double threshold, double *ms)
{
    g_autofree char *arguments = g_strdup_printf("%s %g", work, threshold);
    g_autofree char *output =
        machine->kernels_only ? NULL : run_python_on("lines_peers.py", image, arguments);
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(double));
    char *rest = output;
    *ms = output ? g_ascii_strtod(g_strchomp(rest), &rest) : 0;
    while (output && *rest)
        g_array_append_vals(numbers, (double[]){g_ascii_strtod(rest, &rest)}, 1);
    return numbers;
}

/* Each of our lines is in OpenCV's list, within a bin. */
static void check_opencv(const GArray *ours, const GArray *peaks)
{
    for (guint i = 0; peaks->len && i < count_lines(ours); i++) {
        bool found = false;
        for (guint k = 0; k < peaks->len; k += 2)
            found |= lines_agree(line_at(ours, i),
                                 (Line){.rho = g_array_index(peaks, double, k),
                                        .theta = g_array_index(peaks, double, k + 1)},
                                 1, 0.25);
        if (!found)
            g_error("OpenCV has no line near (%g, %g)", line_at(ours, i).rho,
                    line_at(ours, i).theta);
    }
}

static void check_npp(const GArray *ours, const WpImage *answer)
{
    const float *pairs = (const float *)answer->pixels + 2;
    int count = *(const int *)answer->pixels, found = 0;
    for (guint i = 0; i < count_lines(ours); i++) {
        int k = 0;
        while (k < count && fabs(pairs[2 * k + 1] - line_at(ours, i).theta) > 0.25)
            k++;
        found += k < count;
    }
    if (found < LINES)
        g_printerr("NPP's %d lines have the angles of %d of the %d drawn ones\n", count, found,
                   LINES);
}

static void print_times(double ours, double npp, double opencv)
{
    print_cell(ours, 3);
    print_cell(npp, 2);
    print_cell(ours > 0 ? npp / ours : 0, 1);
    print_cell(opencv, 0);
}

static void print_cpu_times(const Machine *machine, const WpImage *image, const char *step,
                            WpImage *edges, GArray **list)
{
    print_cell(
        time_step(machine->kernels_only ? NULL : machine->one_thread, image, step, edges, list), 0);
    print_cell(
        time_step(machine->kernels_only ? NULL : machine->all_threads, image, step, edges, list),
        0);
    g_print("\n");
}

/* The lines lie on the accumulator's angles, so that the peers can find them too. */
static void print_hough_row(const Machine *machine, int side)
{
    const char *step = "hough detect=given";
    g_autofree char *label = g_strdup_printf("hough %d", side);
    if (!row_is_wanted(machine, label))
        return;
    g_autoptr(WpImage) image = paper_new(side, side, 0), answer = paper_new(side, side, 0);
    Line drawn[LINES];
    for (int i = 0; i < LINES; i++) {
        drawn[i] = line_through(image, side * (0.35 + 0.04 * i), side * 0.52, 7.25 + 22 * i);
        draw_dots(image, drawn[i], 255);
    }
    add_specks(image, 0.05 - count_nonzero(image) / side / side, 1);

    g_autoptr(GArray) list = NULL;
    double ours = time_step(machine->gpu, image, step, NULL, &list), opencv = 0;
    if (!list)
        time_step(machine->all_threads, image, step, NULL, &list);
    assert_lines(list, drawn, LINES);
    double npp = time_npp(machine, WP_PEER_HOUGH, image, side / 3.0, answer);
    if (npp > 0)
        check_npp(list, answer);
    g_autoptr(GArray) peaks = time_opencv(machine, "hough", image, side / 3.0, &opencv);
    check_opencv(list, peaks);
    printf("| %-28s |", label);
    print_times(ours, npp, opencv);
    print_cpu_times(machine, image, step, NULL, &list);
}

static void check_edges(const char *peer, double count, const WpImage *ours)
{
    if (fabs(count / count_nonzero(ours) - 1) > 0.1)
        g_printerr("%s finds %.0f edge pixels, and we find %.0f\n", peer, count,
                   count_nonzero(ours));
}

/* The peers do not smooth, and take no thresholds from the image. */
static void print_canny_row(const Machine *machine, const WpImage *page)
{
    const char *step = "canny sigma=0 high=" G_STRINGIFY(CANNY_HIGH);
    g_autoptr(WpImage) edges = paper_new(page->width, page->height, 0),
                       answer = paper_new(page->width, page->height, 0);
    double ours = time_step(machine->gpu, page, step, edges, NULL), opencv = 0;
    if (!machine->gpu)
        time_step(machine->all_threads, page, step, edges, NULL);
    double npp = time_npp(machine, WP_PEER_CANNY, page, CANNY_HIGH, answer);
    if (npp > 0)
        check_edges("NPP", count_nonzero(answer), edges);
    g_autoptr(GArray) count = time_opencv(machine, "canny", page, CANNY_HIGH, &opencv);
    if (count->len)
        check_edges("OpenCV", g_array_index(count, double, 0), edges);
    printf("| %-28s |", step);
    print_times(ours, npp, opencv);
    print_cpu_times(machine, page, step, edges, NULL);
}

static void print_page_rows(const Machine *machine)
{
    static const char *const steps[] = {"canny", "hough", "hough show=segments"};
    g_autoptr(WpImage) page = page_new(PAGE_WIDTH, PAGE_HEIGHT, 1.1),
                       edges = paper_new(PAGE_WIDTH, PAGE_HEIGHT, 0);
    add_grain(page, 4, 1);
    print_canny_row(machine, page);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(GArray) list = NULL;
        printf("| %-28s |", steps[i]);
        print_times(time_step(machine->gpu, page, steps[i], i ? NULL : edges, i ? &list : NULL), 0,
                    0);
        print_cpu_times(machine, page, steps[i], i ? NULL : edges, i ? &list : NULL);
    }
}

void print_line_tables(const Machine *machine)
{
    if (!row_is_wanted(machine, "hough 4096") && !row_is_wanted(machine, "hough 512") &&
        !row_is_wanted(machine, "page of print"))
        return;
    printf("\nLines in a square with 5%% given pixels, and then a %dx%d page of print. Times in "
           "ms.\n\n"
           "| Work                         |  Kernels |      NPP | NPP/ours |   OpenCV |    CPU 1 "
           "|  CPU all |\n"
           "|------------------------------|---------:|---------:|---------:|---------:|---------:|"
           "---------:|\n",
           PAGE_WIDTH, PAGE_HEIGHT);
    print_hough_row(machine, 4096);
    print_hough_row(machine, 512);
    if (row_is_wanted(machine, "page of print"))
        print_page_rows(machine);
}
