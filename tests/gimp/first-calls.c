/* The benchmark of a call that finds CUDA cold, and of Cancel. */
#include <signal.h>

#include "calls.h"
#include "processes.h"

static void stop_engine(void)
{
    enum { SETTLING_MICROSECONDS = 600000 };
    g_usleep(SETTLING_MICROSECONDS); /* for a start in the background */
    if (find_engine())
        end_process(find_engine());
}

/* A new engine is as cold as after GIMP's start. */
static double time_cold(gint32 layer, const char *recipe)
{
    stop_engine();
    return time_call(layer, recipe, NULL);
}

static void print_row(const char *label, double *times, double *limits, double target)
{
    double time = median(times, SAMPLES), limit = median(limits, SAMPLES);
    g_test_message("| %s | %.0f | %.0f | %.2f | %g |", label, time, limit, time / limit, target);
}

static void *cancel_soon(void *when)
{
    g_usleep(G_USEC_PER_SEC);
    pid_t process = find_plug_in();
    g_assert_cmpint(process, >, 1);
    *(gint64 *)when = g_get_monotonic_time();
    kill(process, SIGKILL);
    return NULL;
}

/* From the signal that Cancel sends, in a job of minutes, until the next small call has ended. */
static double time_cancel(gint32 layer, gint32 tiny)
{
    gint64 when = 0;
    GThread *thread = g_thread_new("cancel", cancel_soon, &when);
    g_auto(Answer) answer =
        call_run(gimp_item_get_image(layer), layer, "convolve kernel=disc:1000 method=direct");
    g_thread_join(thread);
    g_assert_cmpint(answer.status, !=, GIMP_PDB_SUCCESS);
    time_call(tiny, "blur", NULL);
    return milliseconds_since(when);
}

void time_first_calls(void)
{
    g_autoptr(WpImage) photo = tile_photograph(WIDTH, HEIGHT), speck = tile_photograph(1, 1);
    gint32 layer = new_bench_layer(photo, GIMP_PRECISION_U8_GAMMA), tiny = new_image_with(speck);
    g_test_message("| First call of `blur sigma=10` | Time | Limit | Ratio | Target |");
    g_test_message("|---|--:|--:|--:|--:|");
    double times[SAMPLES], limits[SAMPLES];
    for (int i = 0; i < SAMPLES; i++) {
        limits[i] = time_cold(layer, "blur sigma=10 device=cpu");
        times[i] = time_cold(layer, "blur sigma=10 device=auto");
    }
    print_row("`auto`, against `cpu`", times, limits, 1.1);
    if (g_str_equal(test_device, "cuda")) {
        for (int i = 0; i < SAMPLES; i++) {
            limits[i] = time_cold(tiny, "blur device=cuda");
            limits[i] += time_transport(layer) - time_call(tiny, "blur device=cuda", NULL);
            times[i] = time_cold(layer, "blur sigma=10 device=cuda");
        }
        print_row("`cuda`, against transport and CUDA's start", times, limits, 1);
    }
    double cancel = time_cancel(layer, tiny);
    g_test_message("| Cancel, and the next call | %.0f | 500 | %.2f | 1 |", cancel, cancel / 500);
    gimp_image_delete(gimp_item_get_image(layer));
}
