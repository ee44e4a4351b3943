/* The blurs and Sobel on a photograph's worth of pixels, beside a copy and NPP. */
#include "bench.h"

enum { WIDTH = 6000, HEIGHT = 4000 };

typedef struct {
    WpPeerWork work;
    double size;
    double target; /* times the copy, in float */
} Row;

/* Besides round sizes, these hold the slowest size of each method. */
static const Row rows[] = {
    {WP_PEER_GAUSSIAN, 2, 1.8},    {WP_PEER_GAUSSIAN, 3, 3.5},  {WP_PEER_GAUSSIAN, 5.9, 3.5},
    {WP_PEER_GAUSSIAN, 8.9, 3.5},  {WP_PEER_GAUSSIAN, 10, 3.5}, {WP_PEER_GAUSSIAN, 100, 3.5},
    {WP_PEER_GAUSSIAN, 1500, 3.5}, {WP_PEER_BOX, 1, 3.5},       {WP_PEER_BOX, 12, 3.5},
    {WP_PEER_BOX, 23, 3.5},        {WP_PEER_BOX, 100, 3.5},     {WP_PEER_BOX, 5000, 3.5},
    {WP_PEER_SOBEL, 0, 1.4},
};

typedef struct {
    WpBackend *gpu; /* may be NULL */
    const Machine *machine;
    WpImage *image, *result, *wanted;
    WpBuffer src, dst, spare;
    double copy_ms;
} Bench;

static const char *const names[] = {
    [WP_PEER_GAUSSIAN] = "blur", [WP_PEER_BOX] = "box-blur", [WP_PEER_SOBEL] = "sobel"};

static char *label_of(Row row)
{
    return row.work == WP_PEER_SOBEL ? g_strdup(names[row.work])
                                     : g_strdup_printf("%s %g", names[row.work], row.size);
}

static WpRecipe *recipe_of(Row row, const char *space)
{
    g_autofree char *options = g_strconcat("space=", space, NULL);
    return wp_recipe_for_op(wp_op_find(names[row.work]), (double[]){row.size}, options, NULL);
}

/* Whether the colours agree within `levels` in 8 bits, or `accuracy` in float. */
static bool agree(const WpImage *a, const WpImage *b, int levels, float accuracy)
{
    bool bytes = a->format.component == WP_U8;
    for (size_t i = 0; i < (size_t)4 * WIDTH * HEIGHT; i++) {
        bool close = bytes ? abs(a->pixels[i] - b->pixels[i]) <= levels
                           : fabsf(((float *)a->pixels)[i] - ((float *)b->pixels)[i]) <= accuracy;
        if (!close && i % 4 != 3)
            return false;
    }
    return true;
}

static void download_magnitude(Bench *bench)
{
    g_autoptr(WpImage) other = wp_image_new(WIDTH, HEIGHT, bench->image->format, NULL);
    download(bench->gpu, bench->spare.view, other);
    float *gx = (float *)bench->result->pixels, *gy = (float *)other->pixels;
    for (size_t i = 0; i < (size_t)4 * WIDTH * HEIGHT; i++)
        gx[i] = sqrtf(gx[i] * gx[i] + gy[i] * gy[i]) / 4;
}

/* The fastest of NPP's ways that gives the right answer; 0 if none does. NPP knows no curve, so
 * it is checked against our result on the stored values. */
static double best_peer_ms(Bench *bench, Row row, GString *notes)
{
    g_autoptr(WpRecipe) stored = recipe_of(row, "stored");
    run_whole(&(Job){bench->gpu, stored, bench->image, .result = bench->wanted}, 1);

    double best = 0;
    const char *name = NULL;
    for (const WpPeer *peer = bench->machine->peers; peer->name; peer++) {
        PeerRun run = {peer,
                       {bench->src.view, bench->dst.view, bench->spare.view, .size = row.size}};
        if (peer->work != row.work || !bench->machine->peers[0].run(&run.job, 1) ||
            !run_peer(&run, 1))
            continue;
        download(bench->gpu, bench->dst.view, bench->result);
        if (row.work == WP_PEER_SOBEL)
            download_magnitude(bench);
        double ms = median_ms(run_peer, &run, GPU_SAMPLES);
        if (!agree(bench->result, bench->wanted, 3, 2e-3f)) {
            g_string_append_printf(notes, "(%s is wrong, in %.2f ms) ", peer->name, ms);
        } else if (!name || ms < best) {
            best = ms;
            name = peer->name;
        }
    }
    g_string_append(notes, name ? name : "");
    return best;
}

static void print_row(Bench *bench, Row row)
{
    bool bytes = bench->image->format.component == WP_U8;
    g_autoptr(WpRecipe) recipe = recipe_of(row, row.work == WP_PEER_SOBEL ? "stored" : "linear");
    g_autofree char *label = label_of(row);
    if (!row_is_wanted(bench->machine, label))
        return;

    Job job = {NULL, recipe, bench->image, bench->wanted, bench->src.view, bench->dst.view, 1};
    double one = 0, all = 0, kernels = 0, whole = 0, peer = 0;
    g_autoptr(GString) notes = g_string_new(NULL);
    job.backend = bench->machine->all_threads;
    run_whole(&job, 1);
    job.result = bench->result;
    if (bench->gpu) {
        job.backend = bench->gpu;
        run_whole(&job, 1);
        if (!agree(bench->result, bench->wanted, 1, 2e-5f))
            g_error("%s: the GPU and the CPU disagree", label);
        kernels = median_ms(run_kernels, &job, GPU_SAMPLES);
    }
    if (!bench->machine->kernels_only) {
        whole = bench->gpu ? median_ms(run_whole, &job, HOST_SAMPLES) : 0;
        job.backend = bench->machine->all_threads;
        all = median_ms(run_whole, &job, HOST_SAMPLES);
        job.backend = bench->machine->one_thread;
        one = median_ms(run_whole, &job, HOST_SAMPLES);
        peer = bench->gpu ? best_peer_ms(bench, row, notes) : 0;
    }

    printf("| %-13s |", label);
    print_cell(kernels, 3);
    print_cell(bench->gpu ? kernels / bench->copy_ms : 0, 2);
    print_cell(bytes ? 0 : row.target, 1);
    print_cell(peer, 2);
    print_cell(peer > 0 ? peer / kernels : 0, 1);
    print_cell(whole, 1);
    print_cell(one, 0);
    print_cell(all, 0);
    g_print(" %s\n", notes->str);
}

/* Opaque, since NPP does not premultiply. No kernel has a short cut for that. */
WpImage *patchy_image(int width, int height, WpFormat format)
{
    WpImage *image = wp_image_new(width, height, format, NULL);
    guint32 state = 1;
    size_t channels = wp_format_channels(format);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            for (size_t c = 0, at = ((size_t)y * width + x) * channels; c < channels; c++, at++) {
                state = state * 1664525 + 1013904223;
                guint8 level = c == 3 ? 255 : (state >> 25) + 128 * ((x / 700 + y / 500 + c) % 2);
                if (format.component == WP_U8)
                    image->pixels[at] = level;
                else
                    ((float *)image->pixels)[at] = (float)level / 255;
            }
        }
    }
    return image;
}

static void print_table(Bench bench, const char *title, WpFormat format)
{
    g_autoptr(WpImage) image = bench.image = patchy_image(WIDTH, HEIGHT, format);
    g_autoptr(WpImage) result = bench.result = wp_image_new(WIDTH, HEIGHT, format, NULL);
    g_autoptr(WpImage) wanted = bench.wanted = wp_image_new(WIDTH, HEIGHT, format, NULL);
    printf("\n%dx%d RGBA, %s. Times in ms.", WIDTH, HEIGHT, title);
    if (bench.gpu) {
        bench.src = wp_buffer_from_host(bench.gpu, wp_image_view(image));
        bench.dst = wp_buffer_new(bench.gpu, bench.src.view);
        bench.spare = wp_buffer_new(bench.gpu, bench.src.view);
        g_autoptr(GError) error = NULL;
        if (!wp_backend_finish(bench.gpu, &error))
            g_error("%s", error->message);
        PeerRun copy = {&bench.machine->peers[0], {.src = bench.src.view, .dst = bench.dst.view}};
        bench.copy_ms = median_ms(run_peer, &copy, GPU_SAMPLES);
        printf(" The copy takes %.3f.", bench.copy_ms);
    }
    printf("\n\n| Filter        |  Kernels |   / copy |   Target |      NPP | NPP/ours "
           "|  + PCIe  |    CPU 1 |  CPU all | NPP's best\n"
           "|---------------|---------:|---------:|---------:|---------:|---------:"
           "|---------:|---------:|---------:|-----------\n");
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        print_row(&bench, rows[i]);
    wp_buffer_clear(&bench.src);
    wp_buffer_clear(&bench.dst);
    wp_buffer_clear(&bench.spare);
}

void print_filter_tables(const Machine *machine)
{
    bool wanted = false;
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *label = label_of(rows[i]);
        wanted |= row_is_wanted(machine, label);
    }
    if (!wanted)
        return;
    Bench bench = {.machine = machine, .gpu = machine->gpu};
    print_table(bench, "linear float", format_of(WP_FLOAT, WP_LINEAR, 4));
    print_table(bench, "8-bit sRGB", format_of(WP_U8, WP_PERCEPTUAL, 4));
}
