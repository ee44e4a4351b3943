/* deconvolve beside a copy, CuPy and OpenCV, and unsharp beside our blur. */
#include "bench.h"
#include "tests/support/kernels.h"
#include "tests/support/watch.h"

enum { WIDTH = 6000, HEIGHT = 4000, ROUNDS = 30, DENSE_SIDE = 31 };

typedef struct {
    const Machine *machine;
    WpImage *image, *result, *wanted;
    WpBuffer src, dst;
    double copy_ms;
} Bench;

static Bench bench_new(const Machine *machine, WpFormat format)
{
    Bench bench = {machine, patchy_image(WIDTH, HEIGHT, format),
                   wp_image_new(WIDTH, HEIGHT, format, NULL),
                   .wanted = wp_image_new(WIDTH, HEIGHT, format, NULL)};
    for (size_t i = 0;
         format.component == WP_FLOAT && i < wp_image_bytes(bench.image) / sizeof(float); i++) {
        float *value = (float *)bench.image->pixels + i;
        *value = CLAMP(*value, 0.01f, 1);
    }
    if (!machine->gpu)
        return bench;
    bench.src = wp_buffer_from_host(machine->gpu, wp_image_view(bench.image));
    bench.dst = wp_buffer_new(machine->gpu, bench.src.view);
    bench.copy_ms = median_ms(
        run_peer, &(PeerRun){machine->peers, {bench.src.view, .dst = bench.dst.view}}, GPU_SAMPLES);
    return bench;
}

static void bench_clear(Bench *bench)
{
    wp_image_free(bench->image);
    wp_image_free(bench->result);
    wp_image_free(bench->wanted);
    wp_buffer_clear(&bench->src);
    wp_buffer_clear(&bench->dst);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

typedef struct {
    double kernels, whole, cpu;
    double gpu_copies, cpu_copies; /* the peaks, with the source and the result */
    const char *method;
} Figures;

static void check_agreement(const Bench *bench, const char *steps)
{
    bool is_bytes = bench->image->format.component == WP_U8;
    for (size_t i = 0; i < wp_image_bytes(bench->image) / (is_bytes ? 1 : sizeof(float)); i++) {
        const guint8 *a = bench->result->pixels, *b = bench->wanted->pixels;
        if (is_bytes ? abs(a[i] - b[i]) > 1 : !(fabsf(((float *)a)[i] - ((float *)b)[i]) < 2e-3f))
            g_error("%.60s: the GPU and the CPU disagree", steps);
    }
}

/* Returns the peak, in copies of the image as floats. */
static double run_watched(Job job, double *ms)
{
    WpBackend unwatched = *job.backend;
    MemoryWatch *memory = watch_memory(job.backend);
    gint64 start = g_get_monotonic_time();
    g_assert_true(run_whole(&job, 1));
    *ms = (double)(g_get_monotonic_time() - start) / 1000;
    job.backend->alloc = unwatched.alloc;
    job.backend->release = unwatched.release;
    WpView copy = wp_view_floats(wp_image_view(job.image));
    size_t pair = job.backend->uses_host_memory ? 2 * wp_image_bytes(job.image) : 0;
    return (double)(memory->peak + pair) / (double)wp_view_bytes(&copy);
}

static Figures measure(Bench *bench, const char *steps)
{
    const Machine *machine = bench->machine;
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(steps, NULL);
    g_assert_true(wp_recipe_prepare(recipe, NULL, NULL));
    Job job = {machine->all_threads, recipe, bench->image, bench->wanted, bench->src.view,
               bench->dst.view,      1};
    Figures figures = {0};
    if (!machine->kernels_only) {
        figures.cpu_copies = run_watched(job, &figures.cpu);
        figures.cpu = figures.cpu < 200 ? median_ms(run_whole, &job, HOST_SAMPLES) : figures.cpu;
        figures.method = last_findings()->method;
    }
    if (!machine->gpu)
        return figures;
    job.backend = machine->gpu;
    job.result = bench->result;
    figures.gpu_copies = run_watched(job, &figures.whole);
    if (!machine->kernels_only)
        check_agreement(bench, steps);
    figures.whole = median_ms(run_whole, &job, HOST_SAMPLES);
    figures.kernels = median_ms(run_kernels, &job, GPU_SAMPLES);
    figures.method = last_findings()->method;
    return figures;
}

/* Of the plain method, whose result `bench` holds. */
static double peer_ms(const Bench *bench, const char *peer, const char *kernel)
{
    if (bench->machine->kernels_only)
        return 0;
    g_autoptr(WpImage) both = wp_image_new(WIDTH, 2 * HEIGHT, bench->image->format, NULL);
    wp_image_paste(both, bench->image, 0, 0);
    wp_image_paste(both, bench->wanted, 0, HEIGHT);
    g_autoptr(WpKernel) weights = wp_kernel_load(kernel, NULL, NULL);
    g_autofree char *text = wp_kernel_to_text(weights);
    g_autofree char *arguments = g_strdup_printf("%s %d '%s'", peer, ROUNDS, text);
    g_autofree char *output = run_python_on("sharpen_peers.py", both, arguments);
    return output ? g_ascii_strtod(output, NULL) : 0;
}

static void print_deconvolution(Bench *bench, const char *label, const char *kernel, bool is_plain)
{
    g_autofree char *name = g_strconcat("deconvolve ", label, is_plain ? ", plain" : "", NULL);
    g_autofree char *steps = g_strdup_printf("deconvolve kernel=%s iterations=%d %s", kernel,
                                             ROUNDS, is_plain ? "noise=0 edge=wrap" : "");
    Figures ours = measure(bench, steps);
    printf("| %-32s | %-9s |", name, ours.method);
    print_cell(ours.kernels, 1);
    print_cell(ours.kernels / bench->copy_ms, 0);
    print_cell(ours.whole, 1);
    print_cell(is_plain && bench->machine->gpu ? peer_ms(bench, "cupy", kernel) : 0, 0);
    print_cell(ours.cpu, 0);
    print_cell(is_plain ? peer_ms(bench, "opencv", kernel) : 0, 0);
    print_cell(ours.gpu_copies, 2);
    print_cell(ours.cpu_copies, 2);
    g_print("\n");
}

static void print_deconvolutions(const Machine *machine)
{
    g_auto(Bench) bench = bench_new(machine, floats(3));
    printf(
        "\n%d rounds on %dx%d float RGB, whose copy takes %.3f. Times in ms, peaks in copies.\n\n"
        "| Work | Method | Kernels | ÷ copy | + PCIe | CuPy | CPU all | OpenCV | GPU peak | CPU "
        "peak |\n"
        "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|\n",
        ROUNDS, WIDTH, HEIGHT, bench.copy_ms);
    g_autofree char *dense = kernel_text(DENSE_SIDE, DENSE_SIDE, KERNEL_POSITIVE);
    for (int is_plain = 1; is_plain >= 0; is_plain--) {
        print_deconvolution(&bench, "31×31", dense, is_plain);
        print_deconvolution(&bench, "gaussian:1.5", "gaussian:1.5", is_plain);
    }
    print_deconvolution(&bench, "disc:3", "disc:3", false);
    print_deconvolution(&bench, "disc:60", "disc:60", false);
}

static void print_unsharp(const Machine *machine, WpFormat format, const char *label)
{
    g_auto(Bench) bench = bench_new(machine, format);
    Figures blur = measure(&bench, "blur sigma=3");
    for (int is_each = 0; is_each < 2; is_each++) {
        Figures ours = measure(&bench, is_each ? "unsharp sigma=3 space=stored channels=each"
                                               : "unsharp sigma=3 space=stored");
        printf("| %-10s | %-9s |", label, is_each ? "each" : "luminance");
        print_cell(ours.kernels, 3);
        print_cell(blur.kernels, 3);
        print_cell(ours.kernels / blur.kernels, 2);
        print_cell(ours.whole, 1);
        print_cell(ours.cpu, 0);
        print_cell(blur.cpu, 0);
        g_print("\n");
    }
}

void print_sharpen_tables(const Machine *machine)
{
    if (row_is_wanted(machine, "deconvolve"))
        print_deconvolutions(machine);
    if (!row_is_wanted(machine, "unsharp"))
        return;
    printf("\nunsharp sigma=3 on the stored values of %dx%d, beside blur. Times in ms.\n\n"
           "| Format | Channels | Kernels | Blur's | Ratio | + PCIe | CPU all | Blur's |\n"
           "|---|---|--:|--:|--:|--:|--:|--:|\n",
           WIDTH, HEIGHT);
    print_unsharp(machine, srgb8(3), "8-bit RGB");
    print_unsharp(machine, srgb8(4), "8-bit RGBA");
    print_unsharp(machine, floats(3), "Float RGB");
    print_unsharp(machine, floats(4), "Float RGBA");
}
