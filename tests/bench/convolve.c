/* Dense kernels beside NPP and CuPy, and method=auto beside each method. */
#include "bench.h"

enum { SIDE = 2048, FRAMES = 64 };

/* Once the direct method is this far behind, larger kernels leave it out. */
enum { HOPELESS = 20 };

/* Pixels on one back end. */
typedef struct {
    WpBackend *backend;
    int frames;
    WpImage *image;
    WpBuffer src, dst;
} Scene;

static void scene_clear(Scene *scene)
{
    wp_buffer_clear(&scene->src);
    wp_buffer_clear(&scene->dst);
    wp_image_free(scene->image);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_clear)

static Scene scene_new(WpBackend *backend, int width, int height, int frames, WpFormat format)
{
    Scene scene = {backend, frames, .image = wp_image_new(width, height * frames, format, NULL)};
    guint32 state = 1;
    for (size_t i = 0; i < (size_t)width * height * frames * wp_format_channels(format); i++) {
        state = state * 1664525 + 1013904223;
        if (format.component == WP_U8)
            scene.image->pixels[i] = state >> 24;
        else
            ((float *)scene.image->pixels)[i] = (float)(state >> 8) * 0x1p-24f;
    }
    scene.src = wp_buffer_from_host(backend, wp_image_view(scene.image));
    scene.dst = wp_buffer_new(backend, scene.src.view);
    return scene;
}

WpRecipe *dense_recipe(int side, bool rank_one, const char *method)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(side);
    g_autofree double *weights = g_new0(double, (size_t)side *side);
    double sum = 0;
    for (int i = 0; i < side * side; i++) {
        bool follows = rank_one && i >= side && i % side;
        weights[i] = follows ? weights[i % side] * weights[i - i % side] / weights[0]
                             : g_rand_double_range(random, 0.1, 1);
        sum += weights[i];
    }
    for (int i = 0; i < side * side; i++)
        weights[i] /= sum;
    g_autofree char *options = g_strconcat("method=", method, NULL);
    WpRecipe *recipe = wp_recipe_for_op(wp_op_find("convolve"), NULL, options, NULL);
    wp_recipe_set_kernel(recipe, side, side * side, weights, NULL);
    return recipe;
}

static Job job_of(const Scene *scene, WpRecipe *recipe)
{
    return (Job){scene->backend, recipe, .src = scene->src.view, .dst = scene->dst.view,
                 .frames = scene->frames};
}

/* Only the bottom of the last frame, to keep the check quick. */
static WpImage *take_result(const Scene *scene)
{
    WpView strip = wp_view_frame(scene->dst.view, scene->frames, scene->frames - 1);
    strip = wp_view_frame(strip, 8, 7);
    WpImage *image = wp_image_new(strip.width, strip.height, strip.format, NULL);
    if (scene->backend->uses_host_memory)
        memcpy(image->pixels, strip.pixels, wp_view_bytes(&strip));
    else
        download(scene->backend, strip, image);
    return image;
}

static bool agrees(const Scene *scene, const WpImage *wanted, float accuracy)
{
    g_autoptr(WpImage) got = take_result(scene);
    bool bytes = got->format.component == WP_U8;
    for (size_t i = 0; i < wp_image_bytes(got) / (bytes ? 1 : sizeof(float)); i++)
        if (bytes ? abs(got->pixels[i] - wanted->pixels[i]) > 1
                  : !(fabsf(((float *)got->pixels)[i] - ((float *)wanted->pixels)[i]) <= accuracy))
            return false;
    return true;
}

static double time_checked(const Scene *scene, WpRecipe *recipe, const WpImage *wanted)
{
    Job job = job_of(scene, recipe);
    if (!run_kernels(&job, 1) || !agrees(scene, wanted, 2e-5f))
        g_error("The methods or the devices disagree");
    return median_ms(run_kernels, &job,
                     scene->backend->uses_host_memory ? HOST_SAMPLES : GPU_SAMPLES);
}

static double npp_ms(const Machine *machine, const Scene *scene, WpRecipe *recipe,
                     const WpImage *wanted)
{
    const WpKernel *kernel = wp_recipe_step(recipe, 0)->options.values[0].kernel;
    PeerRun run = {machine->peers,
                   {scene->src.view, scene->dst.view, .size = kernel->width,
                    .kernel = kernel->weights, .frames = scene->frames}};
    run_peer(&run, 1); /* the copy, which wipes our own result */
    while (run.peer->name && run.peer->work != WP_PEER_DENSE)
        run.peer++;
    if (!run.peer->name || !run_peer(&run, 1))
        return 0;
    if (!agrees(scene, wanted, 1e-4f))
        g_error("NPP's answer differs");
    return median_ms(run_peer, &run, GPU_SAMPLES);
}

/* Returns 0 where there is no CuPy. */
static double cupy_ms(int side, char **way)
{
    g_autofree char *arguments = g_strdup_printf("%d %d %d", FRAMES, SIDE, side);
    g_autofree char *output = run_python("convolve_peers.py", arguments);
    if (!output)
        return 0;
    char *end = NULL;
    double ms = g_ascii_strtod(output, &end);
    *way = g_strdup(g_strchug(end));
    return ms;
}

static void print_peer_row(const Machine *machine, const Scene *stack, int side, double target)
{
    g_autoptr(WpRecipe) recipe = dense_recipe(side, false, "auto");
    g_auto(Scene) frame = scene_new(machine->all_threads, SIDE, SIDE, 1, stack->image->format);
    memcpy(frame.image->pixels, wp_image_at(stack->image, 0, (stack->frames - 1) * SIDE),
           wp_image_bytes(frame.image));
    Job on_cpu = job_of(&frame, recipe);
    double all = median_ms(run_kernels, &on_cpu, HOST_SAMPLES);
    on_cpu.backend = machine->one_thread;
    double one = machine->kernels_only ? 0 : median_ms(run_kernels, &on_cpu, HOST_SAMPLES);
    g_autoptr(WpImage) wanted = take_result(&frame);

    double ours = machine->gpu ? time_checked(stack, recipe, wanted) : 0, npp = 0, cupy = 0;
    g_autofree char *way = NULL;
    if (machine->gpu && !machine->kernels_only) {
        npp = npp_ms(machine, stack, recipe, wanted);
        cupy = cupy_ms(side, &way);
    }
    printf("| dense %-3d | %-6s |", side, last_findings()->method);
    print_cell(ours, 2);
    print_cell(npp, 1);
    print_cell(cupy, 1);
    print_cell(npp > 0 && cupy > 0 ? MIN(npp, cupy) / ours : 0, 2);
    print_cell(target, 1);
    print_cell(one, 1);
    print_cell(all, 1);
    g_print(" %s\n", way ? way : "");
}

static void print_peer_table(const Machine *machine)
{
    static const double rows[][2] = {{10, 6}, {31, 2.5}, {127, 2}};
    g_auto(Scene) stack = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        g_autofree char *label = g_strdup_printf("dense %g", rows[i][0]);
        if (!row_is_wanted(machine, label))
            continue;
        if (!stack.image) {
            stack = scene_new(machine->gpu ? machine->gpu : machine->all_threads, SIDE, SIDE,
                              machine->gpu ? FRAMES : 1, format_of(WP_FLOAT, WP_LINEAR, 1));
            printf("\n%d float frames of %dx%d; one for the CPU. Times in ms.", FRAMES, SIDE, SIDE);
            PeerRun copy = {machine->peers, {.src = stack.src.view, .dst = stack.dst.view}};
            if (machine->gpu && wp_backend_finish(machine->gpu, NULL))
                printf(" The copy takes %.3f.", median_ms(run_peer, &copy, GPU_SAMPLES));
            printf(
                "\n\n| Kernel    | Method |  Kernels |      NPP |     CuPy | Peer/ours|   Target "
                "|    CPU 1 |  CPU all | CuPy's best\n"
                "|-----------|--------|---------:|---------:|---------:|---------:|---------:"
                "|---------:|---------:|------------\n");
        }
        print_peer_row(machine, &stack, (int)rows[i][0], rows[i][1]);
    }
}

/* Returns whether the direct method is still worth timing. */
static bool print_auto_row(const Scene *scene, int side, bool times_direct)
{
    static const struct {
        bool rank_one;
        const char *method;
    } ways[] = {
        {false, "direct"}, {false, "fft"}, {false, "auto"}, {true, "separable"}, {true, "auto"}};
    double ms[G_N_ELEMENTS(ways)] = {0};
    const char *picked[2] = {0};
    g_autoptr(WpImage) wanted = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(ways); i++) {
        if (i == 0 || ways[i].rank_one != ways[i - 1].rank_one) {
            g_autoptr(WpRecipe) by_fft = dense_recipe(side, ways[i].rank_one, "fft");
            run_kernels((Job[]){job_of(scene, by_fft)}, 1);
            wp_image_free(wanted);
            wanted = take_result(scene);
        }
        g_autoptr(WpRecipe) recipe = dense_recipe(side, ways[i].rank_one, ways[i].method);
        ms[i] = i > 0 || times_direct ? time_checked(scene, recipe, wanted) : 0;
        picked[ways[i].rank_one] = last_findings()->method;
    }
    /* On a CPU, timing one method twice differs by more than choosing could cost. */
    if (scene->backend->uses_host_memory) {
        ms[2] = ms[g_str_equal(picked[0], "fft")];
        ms[4] = g_str_equal(picked[1], "separable") ? ms[3] : ms[g_str_equal(picked[1], "fft")];
    }
    double best_dense = times_direct ? MIN(ms[0], ms[1]) : ms[1];
    printf("| %3d |", side);
    print_cell(ms[0], 3);
    print_cell(ms[1], 3);
    print_cell(ms[3], 3);
    printf(" %-9s |", picked[0]);
    print_cell(ms[2] / best_dense, 2);
    printf(" %-9s |", picked[1]);
    print_cell(ms[4] / MIN(best_dense, ms[3]), 2);
    g_print("\n");
    return times_direct && ms[0] < HOPELESS * ms[1];
}

static void print_auto_table(const Machine *machine, const char *label, WpBackend *backend,
                             WpRect size, int frames, WpFormat format)
{
    static const int sides[] = {3,  4,  5,  7,  9,  10, 12, 13, 15,  17,  19,  21, 23,
                                25, 27, 31, 37, 45, 55, 63, 95, 127, 159, 191, 255};
    if (!backend || !row_is_wanted(machine, label))
        return;
    g_auto(Scene) scene = scene_new(backend, size.width, size.height, frames, format);
    printf(
        "\n%s: %d of %dx%d on %s. Times in ms.\n\n"
        "|Side |   Direct |      FFT |Separable | Dense     | / best   | Rank one  | / best   |\n"
        "|----:|---------:|---------:|---------:|-----------|---------:|-----------|---------:|\n",
        label, frames, size.width, size.height, backend->name);
    bool times_direct = true;
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        times_direct = print_auto_row(&scene, sides[i], times_direct);
}

/* It comes first, so that method=auto no longer counts it afterwards. */
static void start_cufft(const Machine *machine)
{
    g_auto(Scene) scene = scene_new(machine->gpu, SIDE, SIDE, 1, format_of(WP_FLOAT, WP_LINEAR, 1));
    g_autoptr(WpRecipe) recipe = dense_recipe(127, false, "fft");
    Job job = job_of(&scene, recipe);
    wp_backend_finish(machine->gpu, NULL);
    gint64 start = g_get_monotonic_time();
    if (run_kernels(&job, 1) && row_is_wanted(machine, "cufft"))
        printf("\nThe first FFT, with cuFFT's start, takes %.0f ms.\n",
               (double)(g_get_monotonic_time() - start) / 1000);
}

void print_convolve_tables(const Machine *machine)
{
    WpRect frame = {0, 0, SIDE, SIDE}, photograph = {0, 0, 6000, 4000};
    WpFormat gray = format_of(WP_FLOAT, WP_LINEAR, 1), rgb = format_of(WP_U8, WP_PERCEPTUAL, 3);
    if (machine->gpu)
        start_cufft(machine);
    print_peer_table(machine);
    print_auto_table(machine, "auto, float grey stack", machine->gpu, frame, FRAMES, gray);
    print_auto_table(machine, "auto, float grey frame", machine->gpu, frame, 1, gray);
    print_auto_table(machine, "auto, 8-bit RGB", machine->gpu, photograph, 1, rgb);
    print_auto_table(machine, "auto, float grey on the CPU",
                     machine->kernels_only ? NULL : machine->one_thread, frame, 1, gray);
}
