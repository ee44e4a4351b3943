/* Choosing a device, failing, cancelling and reporting. */
#include <json-glib/json-glib.h>

#include "core/backend/cpu/cpu.h"
#include "core/report/report.h"
#include "tests/support/devices.h"
#include "tests/support/faults.h"

static WpImage *photo(int side)
{
    return image_noise(side, side, format_of(WP_U8, WP_PERCEPTUAL, 4), 1);
}

static WpResult *run(WpDevices *devices, const char *text, const WpImage *image,
                     const WpMonitor *monitor, GError **error)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    return wp_run(devices, recipe, &(WpInput){.image = image}, monitor, error);
}

/* A CPU back end stands in for the GPU, so that the choice between them is tested everywhere. */
static WpDevices *devices_with_mock_gpu(void)
{
    WpDevices *devices = wp_devices_new("/nonexistent");
    WpBackend *gpu = wp_cpu_new(wp_cpu_best_kernels(), 1);
    gpu->kind = "cuda";
    fault_install_in_alloc(gpu);
    wp_devices_set_gpu(devices, 0, gpu);
    return devices;
}

/* Enough work for an open GPU to win, however many cores there are. */
#define LONG_RECIPE "blur blur blur blur blur blur blur blur blur blur blur blur"

static void test_auto_goes_by_the_size_of_the_job(void)
{
    g_autoptr(WpDevices) devices = devices_with_mock_gpu();
    g_autoptr(WpImage) small = photo(8), large = photo(600);
    g_autoptr(WpResult) quick = run(devices, "blur", small, NULL, NULL);
    g_autoptr(WpResult) slow = run(devices, LONG_RECIPE, large, NULL, NULL);
    g_assert_cmpstr(quick->device, ==, "cpu");
    g_assert_nonnull(quick->notice);
    g_assert_cmpstr(slow->device, ==, "cuda");
    g_assert_null(slow->notice);
}

static void test_auto_recovers_and_cuda_does_not(void)
{
    g_autoptr(WpDevices) devices = devices_with_mock_gpu();
    g_autoptr(WpImage) image = photo(600);
    g_autoptr(WpResult) wanted = run(devices, LONG_RECIPE " device=cpu", image, NULL, NULL);

    fault_allocations_left = 3;
    g_autoptr(WpResult) recovered = run(devices, LONG_RECIPE, image, NULL, NULL);
    g_assert_cmpstr(recovered->device, ==, "cpu");
    g_assert_cmpstr(recovered->notice, ==, "planted fault");
    assert_same_pixels(recovered->image, wanted->image);

    fault_allocations_left = 3;
    g_autoptr(GError) error = NULL;
    g_assert_null(run(devices, LONG_RECIPE " device=cuda", image, NULL, &error));
    g_assert_cmpstr(error->message, ==, "planted fault");
}

static void test_recovery_keeps_no_guess(void)
{
    g_autoptr(WpDevices) devices = devices_with_mock_gpu();
    g_autoptr(WpImage) image = image_filled(600, 600, format_of(WP_U8, WP_LINEAR, 4), (Color){{0}});
    image_fill_box(image, 0, 0, 600, 300, (Color){{0, 0, 0, 1}});
    const char *steps = "fill regions=all " LONG_RECIPE;
    g_autoptr(WpResult) wanted = run(devices, steps, image, NULL, NULL);
    for (int fault = 0; fault < 4; fault++) {
        fault_allocations_left = fault;
        g_autoptr(WpResult) recovered = run(devices, steps, image, NULL, NULL);
        g_assert_cmpstr(recovered->device, ==, "cpu");
        assert_same_pixels(recovered->image, wanted->image);
    }
}

static void test_missing_module_is_named(void)
{
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    g_autoptr(WpImage) image = photo(8);
    g_autoptr(GError) error = NULL;
    g_assert_null(run(devices, "blur device=cuda", image, NULL, &error));
    g_assert_error(error, WP_ERROR, WP_ERROR_DEVICE);
    g_autofree char *info = wp_devices_describe(devices);
    g_assert_true(g_pattern_match_simple("Warpaint *CPU*not in use*without CUDA*", info));
}

static void cancel_half_way(double fraction, void *cancellable)
{
    if (fraction >= 0.5)
        g_cancellable_cancel(cancellable);
}

static void test_cancel(Device *device)
{
    g_autoptr(GCancellable) cancellable = g_cancellable_new();
    g_autoptr(WpImage) image = photo(64);
    g_autoptr(GError) error = NULL;
    g_autofree char *text = g_strconcat("blur sobel device=", device->kind, NULL);
    WpMonitor monitor = {cancellable, cancel_half_way, cancellable};
    g_assert_null(run(device->devices, text, image, &monitor, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
    check_problem(device, (Problem){image, NULL, "blur"}, NULL);
}

static void test_memory_limit(Device *device)
{
    g_autoptr(WpImage) image = photo(1024), strip = image_noise(200000, 2, floats(4), 1);
    g_autoptr(GError) error = NULL;
    g_assert_null(run(device->devices, "blur sigma=9 device=cuda memory=1", strip, NULL, &error));
    g_assert_true(g_pattern_match_simple("memory=1: this job needs at least ? MiB of GPU memory",
                                         error->message));

    g_autoptr(WpResult) recovered =
        run(device->devices, "canny " LONG_RECIPE " memory=7", image, NULL, NULL);
    g_assert_cmpstr(recovered->device, ==, "cpu");
    g_assert_true(g_str_has_prefix(recovered->notice, "memory=7"));
}

static void test_absent_gpu_is_named(Device *device)
{
    g_autoptr(WpImage) image = photo(8);
    g_autoptr(GError) error = NULL;
    g_assert_null(run(device->devices, "blur device=cuda:200", image, NULL, &error));
    g_assert_true(g_str_has_prefix(error->message, "There is no GPU cuda:200"));
    g_autofree char *info = wp_devices_describe(device->devices);
    g_assert_true(g_pattern_match_simple("*Driver: CUDA*cuFFT: 1*cuda:0: NVIDIA*", info));
    g_assert_null(strstr(info, "not in use"));
}

static void test_report(void)
{
    g_autoptr(WpDevices) devices = devices_with_mock_gpu();
    g_autoptr(WpImage) image = photo(8);
    g_autoptr(WpResult) first = run(devices, "box-blur radius=20 device=cpu", image, NULL, NULL);
    g_autoptr(WpResult) second = run(devices, "sobel device=cuda", image, NULL, NULL);
    g_autoptr(WpReport) report = wp_report_new(first->recipe);
    wp_report_add(report, wp_report_describe(report, "a \"b\"\n", 7, first));
    wp_report_add(report, wp_report_describe(report, "c", -1, second));

    g_autofree char *text = wp_report_to_json(report);
    g_autoptr(JsonNode) got = json_from_string(text, NULL);
    JsonObject *root = json_node_get_object(got);
    g_assert_cmpint(json_object_get_int_member(root, "version"), ==, 1);
    g_assert_cmpstr(json_object_get_string_member(root, "device"), ==, "mixed");
    g_assert_cmpuint(json_object_get_size(json_object_get_object_member(root, "ms")), ==, 3);

    JsonArray *results = json_object_get_array_member(root, "results");
    g_assert_cmpuint(json_array_get_length(results), ==, 2);
    g_autofree char *entry = json_to_string(json_array_get_element(results, 0), FALSE);
    g_assert_cmpstr(entry, ==,
                    "{\"source\":\"a \\\"b\\\"\\n\",\"layer\":7,\"error\":null,\"steps\":[{\"op\":"
                    "\"box-blur\",\"radius\":20,\"radius-y\":20,\"edge\":\"clamp\",\"space\":"
                    "\"linear\",\"missing\":\"spread\",\"inside\":\"no\",\"method\":\"sums\"}]}");
}

static void test_image_limits(void)
{
    WpFormat format = format_of(WP_U8, WP_LINEAR, 1);
    static const int sizes[][2] = {{0, 1}, {1, -1}, {WP_MAX_SIDE + 1, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(wp_image_new(sizes[i][0], sizes[i][1], format, &error));
        g_assert_nonnull(strstr(error->message, "from 1 to 524288"));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/runner/auto-goes-by-size", test_auto_goes_by_the_size_of_the_job);
    g_test_add_func("/runner/auto-recovers", test_auto_recovers_and_cuda_does_not);
    g_test_add_func("/runner/recovery-keeps-no-guess", test_recovery_keeps_no_guess);
    g_test_add_func("/runner/missing-module", test_missing_module_is_named);
    g_test_add_func("/runner/report", test_report);
    g_test_add_func("/runner/image-limits", test_image_limits);
    add_test_on_each_device("cancel", test_cancel);
    add_test_on_gpu("memory-limit", test_memory_limit);
    add_test_on_gpu("absent-gpu", test_absent_gpu_is_named);
    return g_test_run();
}
