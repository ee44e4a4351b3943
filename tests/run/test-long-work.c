/* Progress and Cancel within a step, and an engine that hangs or meets a suspend. */
#include "core/run/preview.h"
#include "tests/support/orders.h"
#include "tests/support/resident.h"
#include "ui/model/renderer.h"

#define LONG_STEP "convolve kernel=disc:40 method=direct"

enum { POLL_MICROSECONDS = 10000, MAX_POLLS = 3000 };

typedef struct {
    GCancellable *cancellable; /* for the first news; or NULL */
    double reached;
    int between; /* how often it was told of neither the start nor the end */
} Listener;

static void listen_to(double fraction, void *data)
{
    Listener *listener = data;
    g_assert_cmpfloat(fraction, >, listener->reached);
    listener->reached = fraction;
    listener->between += fraction < 1;
    g_cancellable_cancel(listener->cancellable);
}

static WpResult *run(WpDevices *devices, const char *text, const WpImage *image, Listener *listener,
                     GError **error)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    return wp_run(devices, recipe, &(WpInput){.image = image},
                  listener ? &(WpMonitor){listener->cancellable, listen_to, listener} : NULL,
                  error);
}

/* News comes only with time, so the work grows until there is some. */
static void check_progress_and_cancel(Device *device)
{
    g_autofree char *text = NULL;
    g_autoptr(WpImage) image = NULL;
    Listener patient = {0};
    for (int height = 256; patient.between < 8; height *= 2) {
        g_assert_cmpint(height, <=, 1 << 16);
        g_free(text);
        text = g_strdup_printf("convolve kernel=disc:%d method=direct device=%s", 40 + height / 256,
                               device->kind);
        wp_image_free(image);
        image = image_filled(1024, height, srgb8(4), (Color){{1, 0, 0, 1}});
        patient = (Listener){0};
        wp_result_free(run(device->devices, text, image, &patient, NULL));
        g_assert_cmpfloat(patient.reached, ==, 1);
    }

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(GError) error = NULL;
    Listener hasty = {.cancellable = cancellable};
    g_assert_null(run(device->devices, text, image, &hasty, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_assert_cmpfloat(hasty.reached, <, 0.8);
    g_assert_false(backend_of(device)->is_lost);

    g_autoptr(WpImage) small = image_noise(40, 30, srgb8(4), 1);
    check_problem(device, (Problem){small, NULL, "sobel"}, NULL);
}

static void test_progress_and_cancel_in_the_engine(Device *device)
{
    g_auto(Resident) resident = resident_start(module_of(device), 60);
    g_autoptr(WpDevices) client = new_client(&resident);
    check_progress_and_cancel(&(Device){client, device->kind, device->name});
}

static void assert_ends_silent_engine(WpDevices *client, const WpImage *image)
{
    g_setenv("WARPAINT_ENGINE_TIMEOUT", "1", TRUE);
    g_autoptr(GError) error = NULL;
    g_assert_null(run(client, "blur device=cuda", image, NULL, &error));
    g_assert_error(error, WP_ERROR, WP_ERROR_DEVICE);
    g_assert_nonnull(strstr(error->message, "has not answered for 1 s"));
    g_unsetenv("WARPAINT_ENGINE_TIMEOUT");
    check_problem(&(Device){client, "cuda", "mock"}, (Problem){image, NULL, "blur"}, NULL);
}

static void test_hung_engine_is_replaced(void)
{
    g_auto(Resident) resident = resident_start("tests/mock", 60);
    g_autoptr(WpDevices) client = new_client(&resident);
    g_autoptr(WpImage) image = image_noise(40, 30, srgb8(4), 1);
    g_assert_nonnull(wp_devices_gpu(client, 0, NULL));
    order_fault(FAULT_HUNG, 1);
    assert_ends_silent_engine(client, image);
}

static void count_update(WpShot *shot, void *count)
{
    *(int *)count += shot->is_update;
}

/* A client tells its monitor at each request, and then over and over while it waits. */
static void cancel_once_hung(G_GNUC_UNUSED double fraction, void *cancellable)
{
    static int calls;
    if (++calls > 20)
        g_cancellable_cancel(cancellable);
}

/* The engine then still hangs, so the next client gets no welcome. */
static void test_dialog_closes_on_a_hung_engine(void)
{
    g_auto(Resident) resident = resident_start("tests/mock", 60);
    g_autoptr(WpDevices) client = new_client(&resident);
    g_autoptr(WpImage) image = image_noise(40, 30, srgb8(4), 1);
    g_autoptr(WpPreview) preview = wp_preview_new(client, (WpInput){.image = image});
    g_autoptr(WpRecipe) recipe = wp_recipe_parse("blur device=cuda", NULL);
    wp_preview_start(preview, recipe);
    order_fault(FAULT_HUNG, 1);

    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    wp_preview_watch(preview, (WpMonitor){cancellable, cancel_once_hung, cancellable});
    g_autoptr(GError) error = NULL;
    g_assert_null(wp_preview_update(preview, recipe, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    g_clear_pointer(&preview, wp_preview_free);
    assert_ends_silent_engine(client, image);
}

static int trims;

static void count_trim(G_GNUC_UNUSED WpBackend *self)
{
    g_atomic_int_inc(&trims);
}

static void test_idle_dialog_trims(Device *device)
{
    backend_of(device)->trim = count_trim;
    g_autoptr(WpImage) image = image_noise(40, 30, srgb8(4), 1);
    WpInput input = {.image = image};
    int updates = trims = 0;
    WpRenderer *renderer =
        wp_renderer_new(device->devices, (WpFrontEnd){0}, count_update, &updates);
    wp_renderer_set_view(renderer, (WpViewport){0, 0, 1, 40, 30}, false);
    for (int round = 1; round <= 2; round++) {
        wp_renderer_set_recipe(renderer, &input, wp_recipe_parse("blur", NULL));
        while (g_atomic_int_get(&trims) < round)
            g_main_context_iteration(NULL, TRUE);
        g_assert_cmpint(updates, ==, round);
    }
    wp_renderer_free(renderer);
}

static void test_cpu_trims_as_it_takes_over(Device *device)
{
    backend_of(device)->trim = count_trim;
    fault_install(backend_of(device));
    fault_plant(FAULT_PASSING, 3);
    trims = 0;
    g_autoptr(WpImage) image = image_noise(400, 300, srgb8(4), 1);
    g_autoptr(WpResult) result = run(device->devices, LONG_STEP " threads=1", image, NULL, NULL);
    g_assert_cmpstr(result->notice, ==, FAULT_MESSAGE);
    g_assert_cmpint(trims, ==, 1);
}

static void test_info_runs_a_kernel(void)
{
    g_autofree char *folder = built_path("tests/mock");
    g_autoptr(WpDevices) devices = wp_devices_new(folder);
    order_fault(FAULT_PASSING, 1);
    g_autofree char *faulty = wp_devices_describe(devices), *sound = wp_devices_describe(devices);
    g_assert_nonnull(strstr(faulty, "not in use. " FAULT_MESSAGE));
    g_assert_null(strstr(sound, "not in use"));
}

static bool engine_is_there(const Resident *resident)
{
    g_autoptr(WpDevices) client = new_client(resident);
    return wp_devices_ready_gpu(client, NULL);
}

/* A bus of the test's own stands for the system's. */
static void test_suspend_ends_the_engine(void)
{
    g_autofree char *daemon = g_find_program_in_path("dbus-daemon");
    if (!daemon)
        return g_test_skip("There is no dbus-daemon");
    g_autoptr(GTestDBus) bus = g_test_dbus_new(G_TEST_DBUS_NONE);
    g_test_dbus_up(bus);
    g_setenv("DBUS_SYSTEM_BUS_ADDRESS", g_test_dbus_get_bus_address(bus), TRUE);
    g_autoptr(GDBusConnection) logind =
        g_dbus_connection_new_for_address_sync(g_test_dbus_get_bus_address(bus),
                                               G_DBUS_CONNECTION_FLAGS_AUTHENTICATION_CLIENT |
                                                   G_DBUS_CONNECTION_FLAGS_MESSAGE_BUS_CONNECTION,
                                               NULL, NULL, NULL);
    g_variant_unref(g_dbus_connection_call_sync(
        logind, "org.freedesktop.DBus", "/", "org.freedesktop.DBus", "RequestName",
        g_variant_new("(su)", "org.freedesktop.login1", 0), NULL, 0, -1, NULL, NULL));

    g_auto(Resident) resident = resident_start("tests/mock", 600);
    WpDevices *client = new_client(&resident);
    g_assert_nonnull(wp_devices_gpu(client, 0, NULL));
    wp_devices_free(client);
    for (int begins = 0; begins < 2; begins++) {
        int polls = 0, most = begins ? MAX_POLLS : 30;
        for (; polls < most && engine_is_there(&resident); polls++, g_usleep(POLL_MICROSECONDS))
            g_dbus_connection_emit_signal(logind, NULL, "/org/freedesktop/login1",
                                          "org.freedesktop.login1.Manager", "PrepareForSleep",
                                          g_variant_new("(b)", begins), NULL);
        g_assert_cmpint(polls < most, ==, begins);
    }
    g_test_dbus_down(bus);
    g_unsetenv("DBUS_SYSTEM_BUS_ADDRESS");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("progress-and-cancel", check_progress_and_cancel);
    add_test_on_each_gpu("progress-and-cancel-in-the-engine",
                         test_progress_and_cancel_in_the_engine);
    add_test_on_each_gpu("idle-dialog-trims", test_idle_dialog_trims);
    add_test_on_each_gpu("cpu-trims-as-it-takes-over", test_cpu_trims_as_it_takes_over);
    g_test_add_func("/mock/hung-engine-is-replaced", test_hung_engine_is_replaced);
    g_test_add_func("/mock/dialog-closes-on-a-hung-engine", test_dialog_closes_on_a_hung_engine);
    g_test_add_func("/mock/info-runs-a-kernel", test_info_runs_a_kernel);
    g_test_add_func("/mock/suspend-ends-the-engine", test_suspend_ends_the_engine);
    return run_tests_with_orders();
}
