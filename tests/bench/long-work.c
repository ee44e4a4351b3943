/* How long work keeps silent, and how soon it stops. On a GPU no launch outlasts the silence. */
#include "bench.h"
#include "tests/support/resident.h"

enum { WIDTH = 6000, HEIGHT = 4000 };

static const char *const recipes[] = {"convolve kernel=disc:30 method=direct",
                                      "convolve kernel=disc:400",
                                      "deconvolve kernel=disc:8",
                                      "median radius=100",
                                      "selective-blur sigma=10",
                                      "denoise noise=0.1",
                                      "blur sigma=500",
                                      "canny sigma=20",
                                      "hough",
                                      "fill regions=all close-gaps=250",
                                      "stars"};

typedef struct {
    GCancellable *cancellable;
    double cancel_at, reached;
    gint64 last, moved, silence, stillness, cancelled;
} Listener;

static void listen_to(double fraction, void *data)
{
    Listener *listener = data;
    gint64 now = g_get_monotonic_time();
    listener->silence = MAX(listener->silence, now - listener->last);
    listener->stillness = MAX(listener->stillness, now - listener->moved);
    listener->last = now;
    if (fraction > listener->reached) {
        listener->reached = fraction;
        listener->moved = now;
    }
    if (fraction >= listener->cancel_at && !listener->cancelled) {
        listener->cancelled = now;
        g_cancellable_cancel(listener->cancellable);
    }
}

/* Returns the milliseconds from its start, or else from the cancelling, to its end. */
static double run(WpBackend *backend, const WpPlan *plan, WpOnDevice *views, Listener *listener)
{
    g_autoptr(GCancellable) cancellable = listener->cancellable = g_cancellable_new();
    g_autoptr(WpResult) result = wp_result_new(plan->recipe);
    gint64 start = listener->last = listener->moved = g_get_monotonic_time();
    bool is_done =
        wp_pipeline_run(backend, (WpStack){&(WpFrame){plan, .result = result}, 1, 1, views},
                        &(WpMonitor){cancellable, listen_to, listener}, NULL);
    g_assert_true(is_done == !listener->cancelled);
    listen_to(0, listener);
    return (double)(listener->last - MAX(start, listener->cancelled)) / 1000;
}

static void print_row(WpBackend *backend, const char *where, const WpImage *image,
                      const char *steps)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(steps, NULL);
    wp_recipe_prepare(recipe, NULL, NULL);
    g_autofree WpPlan *plan = wp_plan_new(recipe, (WpInput){.image = image});
    g_auto(WpBuffer) source = wp_buffer_from_host(backend, wp_image_view(image)),
                     output = wp_buffer_new(backend, wp_image_view(&plan->result));
    WpOnDevice views = {.source = source.view, .output = output.view};
    if (!backend->uses_host_memory) /* which loads its kernels */
        run(backend, plan, &views, &(Listener){.cancel_at = INFINITY});
    Listener whole = {.cancel_at = INFINITY}, cut = {.cancel_at = 0.1};
    double ms = run(backend, plan, &views, &whole), stopping = run(backend, plan, &views, &cut);
    printf("| `%s` | %s | %.0f | %.1f | %.1f |", steps, where, ms, (double)whole.silence / 1000,
           (double)whole.stillness / 1000);
    print_cell(cut.cancelled ? stopping : 0, 1);
    printf("\n");
}

void print_long_work_table(const Machine *machine)
{
    if (machine->kernels_only || !row_is_wanted(machine, "long work"))
        return;
    g_auto(Resident) resident = resident_start("cuda", 1);
    g_autoptr(WpDevices) client = new_client(&resident);
    g_autoptr(WpImage) image = patchy_image(WIDTH, HEIGHT, floats(4));
    printf("\n| Long work | Device | Whole | Longest silence | Longest standstill | Cancel "
           "|\n|---|---|--:|--:|--:|--:|\n");
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        print_row(machine->all_threads, "CPU", image, recipes[i]);
        if (!machine->gpu)
            continue;
        print_row(machine->gpu, "GPU", image, recipes[i]);
        print_row(wp_devices_gpu(client, 0, NULL), "Engine", image, recipes[i]);
    }
}
