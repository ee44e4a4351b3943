/* Times the filters beside a copy and NPP, on the GPU and the CPU, in one run. Every answer is
 * checked before it is timed. docs/performance.md explains the columns. */
#include <gmodule.h>
#include <stdio.h>
#include <stdlib.h>

#include "../../cuda/peers/peers.h"
#include "cpu/cpu.h"
#include "devices.h"

enum { WIDTH = 6000, HEIGHT = 4000, GPU_SAMPLES = 9, HOST_SAMPLES = 3, MAX_BATCH = 20 };
#define BATCH_MS 5.0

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
    WpBackend *one_thread, *all_threads;
    const WpPeer *peers;
    WpImage *image, *result, *wanted;
    WpBuffer src, dst, spare;
    double copy_ms;
} Bench;

static gboolean kernels_only;
static char *only;

/* Runs something `repeats` times and waits for it. */
typedef bool Timed(const void *data, int repeats);

static double time_batch(Timed *run, const void *data, int repeats)
{
    gint64 start = g_get_monotonic_time();
    if (!run(data, repeats))
        g_error("A timed run failed");
    return (double)(g_get_monotonic_time() - start) / 1000 / repeats;
}

static int compare_times(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Short runs go in batches, so that waiting for the GPU is a small share of each sample. */
static double median_ms(Timed *run, const void *data, int samples)
{
    double times[GPU_SAMPLES] = {time_batch(run, data, 1)};
    int repeats = (int)CLAMP(BATCH_MS / times[0], 1, MAX_BATCH);
    if (times[0] > 10 * BATCH_MS)
        samples = times[0] > 40 * BATCH_MS ? 1 : HOST_SAMPLES;
    for (int i = repeats > 1 ? 0 : 1; i < samples; i++)
        times[i] = time_batch(run, data, repeats);
    qsort(times, samples, sizeof *times, compare_times);
    return times[samples / 2];
}

typedef struct {
    WpBackend *backend;
    WpRecipe *recipe;
    const WpImage *image;
    WpImage *result;
    WpView src, dst;
} Job;

static bool run_kernels(const void *data, int repeats)
{
    const Job *job = data;
    for (int i = 0; i < repeats; i++)
        wp_pipeline_step(job->backend, wp_recipe_step(job->recipe, 0), job->src.format.space,
                         job->src, job->dst, NULL);
    return wp_backend_finish(job->backend, NULL);
}

static bool run_whole(const void *data, int repeats)
{
    const Job *job = data;
    bool ok = true;
    for (int i = 0; ok && i < repeats; i++)
        ok = wp_pipeline_run(job->backend, job->recipe, &(WpInput){.image = job->image},
                             job->result, &(WpMonitor){0}, NULL);
    return ok;
}

typedef struct {
    const WpPeer *peer;
    WpPeerJob job;
} PeerRun;

static bool run_peer(const void *data, int repeats)
{
    const PeerRun *run = data;
    return run->peer->run(&run->job, repeats);
}

static WpRecipe *recipe_of(Row row, const char *space)
{
    static const char *const names[] = {
        [WP_PEER_GAUSSIAN] = "blur", [WP_PEER_BOX] = "box-blur", [WP_PEER_SOBEL] = "sobel"};
    g_autofree char *options = g_strconcat("space=", space, NULL);
    return wp_recipe_for_op(wp_op_find(names[row.work]), (double[]){row.size}, options, NULL);
}

static void download(Bench *bench, const WpBuffer *buffer, WpImage *image)
{
    bench->gpu->download(bench->gpu, &buffer->view, image->pixels);
    if (!wp_backend_finish(bench->gpu, NULL))
        g_error("A download failed");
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
    download(bench, &bench->spare, other);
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
    for (const WpPeer *peer = bench->peers; peer->name; peer++) {
        PeerRun run = {peer, {bench->src.view, bench->dst.view, bench->spare.view, row.size}};
        if (peer->work != row.work || !bench->peers[0].run(&run.job, 1) || !run_peer(&run, 1))
            continue;
        download(bench, &bench->dst, bench->result);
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

static void print_cell(double value, int decimals)
{
    if (value > 0)
        printf(" %8.*f |", decimals, value);
    else
        printf(" %8s |", "-");
}

static void print_row(Bench *bench, Row row)
{
    bool bytes = bench->image->format.component == WP_U8;
    g_autoptr(WpRecipe) recipe = recipe_of(row, row.work == WP_PEER_SOBEL ? "stored" : "linear");
    const WpOp *op = wp_recipe_step(recipe, 0)->op;
    g_autofree char *label =
        op->arguments[0] ? g_strdup_printf("%s %g", op->name, row.size) : g_strdup(op->name);
    if (only && !g_regex_match_simple(only, label, 0, 0))
        return;

    Job job = {NULL, recipe, bench->image, bench->wanted, bench->src.view, bench->dst.view};
    double one = 0, all = 0, kernels = 0, whole = 0, peer = 0;
    g_autoptr(GString) notes = g_string_new(NULL);
    job.backend = bench->all_threads;
    run_whole(&job, 1);
    job.result = bench->result;
    if (bench->gpu) {
        job.backend = bench->gpu;
        run_whole(&job, 1);
        if (!agree(bench->result, bench->wanted, 1, 2e-5f))
            g_error("%s: the GPU and the CPU disagree", label);
        kernels = median_ms(run_kernels, &job, GPU_SAMPLES);
    }
    if (!kernels_only) {
        whole = bench->gpu ? median_ms(run_whole, &job, HOST_SAMPLES) : 0;
        job.backend = bench->all_threads;
        all = median_ms(run_whole, &job, HOST_SAMPLES);
        job.backend = bench->one_thread;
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
static WpImage *make_image(WpFormat format)
{
    WpImage *image = wp_image_new(WIDTH, HEIGHT, format, NULL);
    guint32 state = 1;
    for (size_t i = 0; i < (size_t)4 * WIDTH * HEIGHT; i++) {
        state = state * 1664525 + 1013904223;
        size_t patch = i / 4 % WIDTH / 700 + i / 4 / WIDTH / 500 + i % 4;
        guint8 level = i % 4 == 3 ? 255 : (state >> 25) + 128 * (patch % 2);
        if (format.component == WP_U8)
            image->pixels[i] = level;
        else
            ((float *)image->pixels)[i] = (float)level / 255;
    }
    return image;
}

static void print_table(Bench bench, const char *title, WpFormat format)
{
    g_autoptr(WpImage) image = bench.image = make_image(format);
    g_autoptr(WpImage) result = bench.result = wp_image_new(WIDTH, HEIGHT, format, NULL);
    g_autoptr(WpImage) wanted = bench.wanted = wp_image_new(WIDTH, HEIGHT, format, NULL);
    printf("\n%dx%d RGBA, %s. Times in ms.", WIDTH, HEIGHT, title);
    if (bench.gpu) {
        bench.src = wp_pipeline_upload(bench.gpu, image);
        bench.dst = wp_buffer_new(bench.gpu, bench.src.view);
        bench.spare = wp_buffer_new(bench.gpu, bench.src.view);
        g_autoptr(GError) error = NULL;
        if (!wp_backend_finish(bench.gpu, &error))
            g_error("%s", error->message);
        PeerRun copy = {&bench.peers[0], {.src = bench.src.view, .dst = bench.dst.view}};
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

static const WpPeer *load_peers(const char *folder)
{
    g_autofree char *path = g_build_filename(folder, "libwarpaint-peers.so", NULL);
    GModule *module = g_module_open(path, G_MODULE_BIND_LOCAL);
    void *peers = NULL;
    if (!module || !g_module_symbol(module, "wp_peers", &peers))
        g_error("%s", g_module_error());
    return peers;
}

int main(int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"kernels-only", 0, 0, G_OPTION_ARG_NONE, &kernels_only, "Time only our GPU kernels", NULL},
        {"only", 0, 0, G_OPTION_ARG_STRING, &only, "Time only the rows that match", "REGEX"},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) error = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &error)) {
        g_printerr("%s\n", error->message);
        return EXIT_FAILURE;
    }

    g_autofree char *folder = built_module_folder();
    g_autoptr(WpEngine) engine = wp_engine_new(folder);
    g_autoptr(WpBackend) one_thread = wp_cpu_new(wp_cpu_best_kernels(), 1);
    g_autofree char *info = wp_engine_describe(engine);
    g_print("%s", info);
    Bench bench = {wp_engine_gpu(engine, 0, NULL), one_thread,
                   .all_threads = wp_engine_cpu(engine)};
    if (bench.gpu)
        bench.peers = load_peers(folder);
    else if (g_getenv("WARPAINT_REQUIRE_GPU"))
        return EXIT_FAILURE;
    if (bench.gpu && !bench.peers[1].name)
        g_print("This build found no NPP.\n");

    print_table(bench, "linear float", format_of(WP_FLOAT, WP_LINEAR, 4));
    print_table(bench, "8-bit sRGB", format_of(WP_U8, WP_PERCEPTUAL, 4));
    return EXIT_SUCCESS;
}
