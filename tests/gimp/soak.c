/* The benchmark of memory: how it and the time grow with the image, and over many calls. */
#include <unistd.h>

#include "calls.h"
#include "processes.h"

enum { POLL_MICROSECONDS = 1000 };

typedef struct {
    int is_done;
    double peak;
} Watch;

static void *watch_plug_in(void *data)
{
    Watch *watch = data;
    for (pid_t process = 0; !g_atomic_int_get(&watch->is_done); g_usleep(POLL_MICROSECONDS)) {
        process = process ? process : find_plug_in();
        watch->peak = fmax(watch->peak, process_mebibytes(process, "VmRSS:"));
    }
    return NULL;
}

static double measure_call(gint32 layer, const char *recipe)
{
    Watch watch = {0};
    GThread *thread = g_thread_new("watch", watch_plug_in, &watch);
    time_call(layer, recipe, NULL);
    g_atomic_int_set(&watch.is_done, TRUE);
    g_thread_join(thread);
    return watch.peak;
}

void measure_growth(void)
{
    enum { SPARE_MEGABYTES = 300 };
    static const char *const recipes[] = {
        "blur sigma=10", "box-blur radius=100",        "sobel", "convolve kernel=disc:63", "canny",
        "hough",         "fill x=0 y=0 threshold=200", "stars"};
    static const WpPoint sizes[] = {{1897, 1265}, {WIDTH, HEIGHT}};
    gint32 layers[2];
    for (int k = 0; k < 2; k++) {
        g_autoptr(WpImage) photo = tile_photograph(sizes[k].x, sizes[k].y);
        layers[k] = new_bench_layer(photo, GIMP_PRECISION_U8_GAMMA);
    }
    g_test_message("| From 2.4 to 24 MP on %s | Time × | Memory × | Target | Peak, MiB | Target |",
                   test_device);
    g_test_message("|---|--:|--:|--:|--:|--:|");
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        double times[2][SAMPLES], peaks[2];
        for (int k = 0; k < 2; k++) {
            peaks[k] = measure_call(layers[k], recipes[i]);
            for (int sample = 0; sample < SAMPLES; sample++)
                times[k][sample] = time_call(layers[k], recipes[i], NULL);
        }
        g_test_message("| `%s` | %.1f | %.1f | 12 | %.0f | %.0f |", recipes[i],
                       median(times[1], SAMPLES) / median(times[0], SAMPLES), peaks[1] / peaks[0],
                       peaks[1],
                       (3.0 * sizes[1].x * sizes[1].y * 4 + SPARE_MEGABYTES * 1e6) / (1 << 20));
    }
    for (int k = 0; k < 2; k++)
        gimp_image_delete(gimp_item_get_image(layers[k]));
}

/* Of the whole card, so nothing else may be using it. */
static double gpu_mebibytes(void)
{
    g_autofree char *text = NULL;
    g_spawn_command_line_sync("nvidia-smi --id=0 --query-gpu=memory.used --format=csv,noheader",
                              &text, NULL, NULL, NULL);
    return text ? g_ascii_strtod(text, NULL) : 0;
}

static void print_memory(const char *when)
{
    g_test_message("| %s | %.0f | %.1f | %.1f | %.0f |", when,
                   process_mebibytes(getppid(), "VmRSS:"),
                   process_mebibytes(find_keeper(), "VmRSS:"),
                   process_mebibytes(find_engine(), "VmRSS:"), gpu_mebibytes());
}

void measure_soak(void)
{
    enum { CALLS = 1000, ROWS = 5, LAYERS = 3, IDLE_MICROSECONDS = 3000000 };
    static const char *const recipes[] = {
        "blur sigma=%d",          "box-blur radius=%d target=replace",
        "sobel sigma=%d",         "convolve kernel=disc:%d",
        "canny sigma=%d",         "hough max-lines=%d",
        "fill x=1 y=1 grow=%d",   "stars fwhm=%d",
        "blur sigma=%d memory=4", "blur sigma=%d source=merged"};
    gint32 layers[LAYERS];
    for (int k = 0; k < LAYERS; k++) {
        g_autoptr(WpImage) photo = tile_photograph(400 + 333 * k, 300 + 111 * k);
        layers[k] =
            new_bench_layer(photo, k % 2 ? GIMP_PRECISION_FLOAT_LINEAR : GIMP_PRECISION_U8_GAMMA);
    }
    g_test_message("| MiB, after calls on %s | GIMP | Keeper | Engine | GPU |", test_device);
    g_test_message("|---|--:|--:|--:|--:|");
    for (int call = 1; call <= CALLS; call++) {
        g_autofree char *recipe =
            g_strdup_printf(recipes[call % G_N_ELEMENTS(recipes)], 1 + call % 17);
        time_call(layers[call % LAYERS], recipe, NULL);
        g_autofree char *count = g_strdup_printf("%d", call);
        if (call % (CALLS / ROWS) == 0)
            print_memory(count);
    }
    g_usleep(IDLE_MICROSECONDS);
    print_memory("3 s later");
}
