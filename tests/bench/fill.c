/* The fill beside CuPy and OpenCV, and its options for line art. */
#include "bench.h"
#include "core/run/preview.h"
#include "tests/support/mazes.h"

enum { WIDTH = 6000, HEIGHT = 4000 };

static double time_checked(WpBackend *backend, const WpImage *image, const char *steps,
                           double *pixels)
{
    if (!backend)
        return 0;
    g_autoptr(WpRecipe) recipe = prepare_steps(steps, NULL);
    g_auto(WpBuffer) src = wp_buffer_from_host(backend, wp_image_view(image));
    g_autofree WpPlan *plan = wp_plan_new(recipe, (WpInput){.image = image});
    g_auto(WpBuffer) dst = wp_buffer_new(backend, wp_image_view(&plan->result));
    Job job = {backend, recipe, .src = src.view, .dst = dst.view, .frames = 1};
    double ms =
        median_ms(run_kernels, &job, backend->uses_host_memory ? HOST_SAMPLES : GPU_SAMPLES);

    double filled = last_findings()->numbers[0];
    if (*pixels > 0 && filled != *pixels)
        g_error("%s fills %.0f pixels, not %.0f", steps, filled, *pixels);
    *pixels = filled;
    return ms;
}

static void time_peers(const WpImage *maze, double pixels, double *cupy, double *opencv)
{
    g_autofree char *count = g_strdup_printf("%.0f", pixels);
    g_autofree char *output = run_python_on("fill_peers.py", maze, count);
    char *rest = output;
    *cupy = output ? g_ascii_strtod(rest, &rest) : 0;
    *opencv = output ? g_ascii_strtod(rest, NULL) : 0;
}

static void print_maze_row(const Machine *machine, MazeKind kind)
{
    const char *selecting = "fill x=0 y=0 target=selection";
    g_autoptr(WpImage) maze = maze_new(kind, WIDTH, HEIGHT);
    g_autoptr(WpImage) wanted = reference_flood(maze, 0, 0, false);
    double pixels = count_nonzero(wanted), cupy = 0, opencv = 0;
    double ours = time_checked(machine->gpu, maze, selecting, &pixels);
    if (!machine->kernels_only)
        time_peers(maze, pixels, &cupy, &opencv);
    printf("| %-12s |", maze_names[kind]);
    print_cell(ours, 3);
    print_cell(time_checked(machine->gpu, maze, "fill x=0 y=0", &pixels), 3);
    print_cell(cupy, 2);
    print_cell(ours > 0 ? cupy / ours : 0, 1);
    print_cell(opencv, 0);
    print_cell(
        time_checked(machine->kernels_only ? NULL : machine->one_thread, maze, selecting, &pixels),
        0);
    print_cell(
        time_checked(machine->kernels_only ? NULL : machine->all_threads, maze, selecting, &pixels),
        0);
    g_print("\n");
}

/* Circles of ink with gaps in them. */
static WpImage *make_drawing(WpFormat format)
{
    WpImage *image = image_filled(WIDTH, HEIGHT, format, (Color){{1, 1, 1, 1}});
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (fabs(hypot(x % 200 - 100, y % 200 - 100) - 80) < 2 && abs(x % 200 - 100) > 2)
                sample_set(image, x, y, (Color){{0, 0, 0, 1}});
    return image;
}

/* One in each circle, and one beside it. Long strokes spill over the circles' lines. */
static WpImage *make_strokes(int length)
{
    WpImage *image = image_filled(WIDTH, HEIGHT, srgb8(4), (Color){{0}});
    for (int y = 0; y < HEIGHT; y += 200) {
        for (int x = 0; x < WIDTH; x += 200) {
            image_fill_box(image, x + 90, y + 95, length, 10,
                           (Color){{x % 1400 / 1400.0, y % 1000 / 1000.0, 0.5, 1}});
            image_fill_box(image, x + 4, y + 4, 10, 10, (Color){{1, 1, 1, 1}});
        }
    }
    return image;
}

static void print_options_table(const Machine *machine)
{
    static const char *const options[] = {"",
                                          "criterion=lch-h",
                                          "grow=3",
                                          "close-gaps=8",
                                          "close-gaps=250",
                                          "regions=all close-gaps=8 grow=3",
                                          "regions=all min-region=500",
                                          "hints=layer:dabs",
                                          "hints=layer:spills"};
    g_autoptr(WpImage) drawing = make_drawing(format_of(WP_U8, WP_PERCEPTUAL, 4));
    put_layer("dabs", make_strokes(20), 0, 0);
    put_layer("spills", make_strokes(105), 0, 0);
    printf("\nPainting a layer for %dx%d line art in 8-bit RGBA. Times in ms.\n\n"
           "| Options                         |  Kernels |  CPU all |\n"
           "|---------------------------------|---------:|---------:|\n",
           WIDTH, HEIGHT);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *steps = g_strconcat("fill x=0 y=0 ", options[i], NULL);
        double pixels = 0;
        printf("| %-31s |", options[i]);
        print_cell(time_checked(machine->gpu, drawing, steps, &pixels), 2);
        print_cell(time_checked(machine->kernels_only ? NULL : machine->all_threads, drawing, steps,
                                &pixels),
                   0);
        g_print("\n");
    }
}

/* As the bucket tool gives them to its preview, each in a circle of a noisy scan. */
static void print_clicks(const char *device)
{
    enum { CLICKS = 60, EACH_END = 5 };
    g_autoptr(WpImage) scan = make_drawing(srgb8(3));
    for (size_t i = 0; i < wp_image_bytes(scan); i++)
        scan->pixels[i] -= scan->pixels[i] ? (guint32)(i * 2654435761U) % 11 : 0;
    g_autofree char *folder = built_path("cuda");
    g_autoptr(WpDevices) devices = wp_devices_new(folder);
    g_autoptr(WpPreview) preview = wp_preview_new(devices, (WpInput){.image = scan});
    g_autoptr(GString) steps = g_string_new("device=");
    g_string_append(steps, device);
    double times[CLICKS];
    for (int i = 0; i < CLICKS; i++) {
        g_string_append_printf(steps, " fill x=%d y=%d close-gaps=8 grow=2 ink=keep",
                               100 + i % 29 * 200, 100 + i % 19 * 200);
        gint64 start = g_get_monotonic_time();
        g_autoptr(WpRecipe) recipe = prepare_steps(steps->str, NULL);
        g_autoptr(WpResult) result = wp_preview_update(preview, recipe, NULL);
        g_assert_cmpfloat_with_epsilon(result->findings[i].numbers[0], G_PI * 80 * 80, 500);
        times[i] = (double)(g_get_monotonic_time() - start) / 1000;
    }
    g_print("\nWith device=%s, the first clicks take %.1f ms each, and the last of %d take %.1f.\n",
            device, median(times, EACH_END), CLICKS, median(times + CLICKS - EACH_END, EACH_END));
}

void print_fill_tables(const Machine *machine)
{
    static const MazeKind kinds[] = {MAZE_OPEN, MAZE_SERPENTINE, MAZE_NOISE, MAZE_UPRIGHT,
                                     MAZE_SPIRAL};
    if (row_is_wanted(machine, "fill mazes")) {
        printf("\nFilling %dx%d 8-bit grey. Times in ms; the target is 3 times CuPy's speed.\n\n"
               "| Shape        |     Mask |    Layer |     CuPy | CuPy/mask|   OpenCV |    CPU 1 | "
               " CPU all |\n"
               "|--------------|---------:|---------:|---------:|---------:|---------:|---------:|-"
               "--------:|\n",
               WIDTH, HEIGHT);
        for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
            print_maze_row(machine, kinds[i]);
    }
    if (row_is_wanted(machine, "fill options"))
        print_options_table(machine);
    if (row_is_wanted(machine, "fill clicks") && machine->gpu)
        print_clicks("cuda");
    if (row_is_wanted(machine, "fill clicks") && !machine->kernels_only)
        print_clicks("cpu");
}
