/* The resident engine, and recovery from faults with and without it. */
#include <glib/gstdio.h>

#include "core/backend/cpu/cpu.h"
#include "core/run/preview.h"
#include "tests/support/orders.h"
#include "tests/support/resident.h"

/* Enough work for an open GPU to win, however many cores there are, but not for one that is cold.
 */
#define LONG_RECIPE "sobel sobel sobel sobel sobel sobel sobel sobel sobel sobel sobel blur"

enum { POLL_MICROSECONDS = 10000, MAX_POLLS = 2000 };

static WpResult *run(WpDevices *devices, const char *text, const WpImage *image, GError **error)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(text, NULL);
    return wp_run(devices, recipe, &(WpInput){.image = image}, NULL, error);
}

/* As a plug-in's process does it. */
static WpResult *call(const Resident *resident, const char *text, const WpImage *image)
{
    g_autoptr(WpDevices) devices = new_client(resident);
    g_autoptr(GError) error = NULL;
    WpResult *result = run(devices, text, image, &error);
    g_assert_no_error(error);
    return result;
}

static void await_gpu(const Resident *resident, const WpImage *image)
{
    for (int i = 0; i < MAX_POLLS; i++, g_usleep(POLL_MICROSECONDS)) {
        g_autoptr(WpResult) result = call(resident, LONG_RECIPE, image);
        if (result->is_resident && g_str_equal(result->device, "cuda") && !result->notice)
            return;
    }
    g_error("auto never takes the GPU");
}

static WpImage *new_photo(void)
{
    return image_noise(500, 400, srgb8(4), 1);
}

static void test_chains_tiles_and_previews_come_through(Device *device)
{
    static const char *const recipes[] = {
        "convolve kernel=disc:5 method=fft fill regions=all flatten hough",
        "blur sigma=30 canny memory=2",
    };
    g_auto(Resident) resident = resident_start(module_of(device), 60);
    g_autoptr(WpImage) image = image_noise(700, 400, floats(4), 1);
    sample_set(image, 600, 300, (Color){{NAN, 0, 0, 1}});
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autofree char *text = g_strconcat(recipes[i], " device=cuda", NULL);
        g_autoptr(WpResult) wanted = run(device->devices, text, image, NULL);
        g_autoptr(WpResult) got = call(&resident, text, image);
        g_assert_true(got->is_resident && !wanted->is_resident);
        g_assert_cmpstr(got->device_name, ==, wanted->device_name);
        assert_same_pixels(got->image, wanted->image);
    }

    g_autoptr(WpDevices) client = new_client(&resident);
    WpDevices *both[] = {device->devices, client};
    WpImage *views[2];
    g_autoptr(WpRecipe) recipe = wp_recipe_parse("sobel device=cuda", NULL);
    for (int i = 0; i < 2; i++) {
        g_autoptr(WpPreview) preview = wp_preview_new(both[i], (WpInput){.image = image});
        wp_result_free(wp_preview_update(preview, recipe, NULL));
        views[i] = wp_preview_look(preview, (WpViewport){0, 0, 0.5, 300, 200}, true, NULL);
    }
    assert_same_pixels(views[0], views[1]);
    wp_image_free(views[0]);
    wp_image_free(views[1]);
}

static void test_auto_starts_cuda_for_later(Device *device)
{
    g_auto(Resident) resident = resident_start(module_of(device), 1);
    g_autoptr(WpImage) image = new_photo();
    for (int round = 0; round < 2; round++) {
        g_autoptr(WpResult) first = call(&resident, LONG_RECIPE, image);
        g_assert_cmpstr(first->device, ==, "cpu");
        g_assert_nonnull(strstr(first->notice, "starting in the background"));
        await_gpu(&resident, image);
        if (round == 0)
            g_usleep((gulong)2 * G_USEC_PER_SEC); /* by when the engine has ended */
    }
}

/* A dialog may stay open while a script runs. */
static void test_clients_share_an_engine(Device *device)
{
    g_auto(Resident) resident = resident_start(module_of(device), 60);
    g_autoptr(WpImage) image = new_photo(), back = new_photo();
    g_autoptr(WpDevices) staying = new_client(&resident);
    WpBackend *gpu = wp_devices_gpu(staying, 0, NULL);
    g_auto(WpBuffer) kept = wp_buffer_from_host(gpu, wp_image_view(image));
    g_autoptr(WpResult) result = call(&resident, "sobel device=cuda", image);
    assert_matches_reference((Problem){image, NULL, "sobel"}, result->image);
    memset(back->pixels, 0, wp_image_bytes(back));
    wp_backend_read(gpu, &kept.view, back->pixels);
    g_assert_true(wp_backend_finish(gpu, NULL));
    assert_same_pixels(back, image);
}

static void test_a_client_leaves_no_buffers(Device *device)
{
    g_auto(Resident) resident = resident_start(module_of(device), 60);
    for (int i = 0; i < 3; i++) {
        g_autoptr(WpDevices) client = new_client(&resident);
        WpBackend *gpu = wp_devices_gpu(client, 0, NULL);
        gpu->memory_limit = 3 << 20;
        g_assert_nonnull(gpu->alloc(gpu, 2 << 20));
        g_assert_null(gpu->alloc(gpu, 2 << 20));
        g_clear_pointer(&client, wp_devices_free);
        g_usleep(G_USEC_PER_SEC / 5);
    }
}

static void test_engine_recovers(void)
{
    g_auto(Resident) resident = resident_start("tests/mock", 60);
    g_autoptr(WpImage) image = new_photo();
    g_autoptr(WpResult) wanted = call(&resident, LONG_RECIPE " device=cpu", image);
    for (int i = 0; i < 3 * 3; i++) {
        static const FaultKind kinds[] = {FAULT_PASSING, FAULT_BROKEN, FAULT_KILLED};
        await_gpu(&resident, image);
        order_fault(kinds[i / 3], i % 3 * 7);
        g_autoptr(WpResult) result = call(&resident, LONG_RECIPE, image);
        g_assert_cmpstr(result->device, ==, "cpu");
        g_assert_true(result->is_recovery);
        g_assert_nonnull(
            strstr(result->notice, kinds[i / 3] == FAULT_KILLED ? "has ended" : FAULT_MESSAGE));
        assert_same_pixels(result->image, wanted->image);
        wp_result_free(call(&resident, "blur device=cuda", image));
    }
}

static void await_notice(const Resident *resident, const WpImage *image, const char *pattern)
{
    for (int i = 0; i < MAX_POLLS; i++, g_usleep(POLL_MICROSECONDS)) {
        g_autoptr(WpResult) result = call(resident, LONG_RECIPE, image);
        g_assert_cmpstr(result->device, ==, "cpu");
        if (g_pattern_match_simple(pattern, result->notice))
            return;
    }
    g_error("No notice is like \"%s\"", pattern);
}

static void test_refusal_is_named_until_it_ends(void)
{
    g_auto(Resident) resident = resident_start("tests/mock", 60);
    g_autoptr(WpImage) image = new_photo();
    give_orders("The driver is too old");
    g_autoptr(WpDevices) client = new_client(&resident);
    g_autoptr(GError) error = NULL;
    g_assert_null(run(client, "blur device=cuda", image, &error));
    g_assert_cmpstr(error->message, ==, "The driver is too old");
    await_notice(&resident, image, "The driver is too old");
    g_unlink(g_getenv(MOCK_ORDERS_VARIABLE));
    await_gpu(&resident, image);
}

/* With the real module: there is no driver, or it is shown no card. */
static void test_no_gpu_is_named(void)
{
    g_autofree char *cards = g_strdup(g_getenv("CUDA_VISIBLE_DEVICES"));
    g_setenv("CUDA_VISIBLE_DEVICES", "", TRUE);
    g_auto(Resident) resident = resident_start("cuda", 60);
    g_autoptr(WpImage) image = new_photo();
    g_autoptr(WpResult) wanted = call(&resident, LONG_RECIPE " device=cpu", image);
    await_notice(&resident, image, "*CUDA*: *");
    g_autoptr(WpResult) result = call(&resident, LONG_RECIPE, image);
    assert_same_pixels(result->image, wanted->image);
    if (cards)
        g_setenv("CUDA_VISIBLE_DEVICES", cards, TRUE);
    else
        g_unsetenv("CUDA_VISIBLE_DEVICES");
}

static void test_works_without_an_engine(void)
{
    g_autofree char *folder = built_path("tests/mock");
    g_autoptr(WpDevices) devices = wp_devices_new(folder);
    wp_devices_use_engine(devices, "warpaint-nobody");
    g_autoptr(WpImage) image = new_photo();
    g_autoptr(WpResult) result = run(devices, "blur device=cuda", image, NULL);
    g_assert_cmpstr(result->device, ==, "cuda");
    g_assert_false(result->is_resident);
}

static void check_every_call(Device *device, const char *steps, FaultKind kind)
{
    g_autoptr(WpImage) image = image_noise(300, 200, srgb8(4), 1);
    g_autofree char *plain = g_strconcat(steps, " device=cpu", NULL);
    g_autoptr(WpResult) wanted = run(device->devices, plain, image, NULL);
    for (int calls = 0;; calls++) {
        fault_plant(kind, calls);
        g_autoptr(WpResult) result = run(device->devices, steps, image, NULL);
        if (!result->notice) {
            g_assert_cmpstr(result->device, ==, "cuda");
            g_assert_cmpint(calls, >, 20);
            return;
        }
        g_assert_cmpstr(result->device, ==, "cpu");
        g_assert_cmpstr(result->notice, ==, FAULT_MESSAGE);
        assert_same_pixels(result->image, wanted->image);
    }
}

static void test_any_call_may_fail(Device *device)
{
    wp_devices_set_cpu(device->devices, wp_cpu_new(wp_cpu_best_kernels(), 1));
    WpBackend *gpu = backend_of(device);
    g_assert_true(gpu->start_fft(gpu, NULL)); /* or `auto` would rather not wait for that */
    fault_install(gpu);
    for (FaultKind kind = FAULT_PASSING; kind < FAULT_KILLED; kind++)
        check_every_call(
            device, "convolve kernel=disc:3 method=fft hough fill x=1 y=1 stars flatten", kind);
    fault_plant(FAULT_PASSING, -1);
}

/* Another user of the card leaves too little for anything. */
static void test_memory_is_taken(Device *device)
{
    g_autofree char *folder = built_path("cuda");
    g_autoptr(WpDevices) other = wp_devices_new(folder);
    WpBackend *hog = wp_devices_gpu(other, 0, NULL);
    g_autoptr(GArray) taken = g_array_new(FALSE, FALSE, sizeof(WpBuffer));
    g_array_set_clear_func(taken, (GDestroyNotify)wp_buffer_clear);
    for (int rows = 1 << 18; rows >= 1 << 9; rows /= 8) {
        while (wp_backend_ok(hog))
            g_array_append_vals(taken, (WpBuffer[]){wp_buffer_new_floats(hog, 1024, rows)}, 1);
        wp_backend_finish(hog, NULL);
    }
    g_autoptr(WpImage) image = image_noise(3000, 2000, floats(4), 1);
    g_autoptr(WpResult) starved = run(device->devices, LONG_RECIPE, image, NULL);
    g_autoptr(WpResult) wanted = run(device->devices, LONG_RECIPE " device=cpu", image, NULL);
    g_assert_cmpstr(starved->device, ==, "cpu");
    g_assert_nonnull(strstr(starved->notice, "out of memory"));
    assert_same_pixels(starved->image, wanted->image);

    g_array_set_size(taken, 0);
    hog->trim(hog);
    check_problem(device, (Problem){image, NULL, "sobel"}, NULL);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_gpu("chains-tiles-previews", test_chains_tiles_and_previews_come_through);
    add_test_on_each_gpu("auto-starts-cuda", test_auto_starts_cuda_for_later);
    add_test_on_each_gpu("two-clients", test_clients_share_an_engine);
    add_test_on_each_gpu("no-buffers-stay", test_a_client_leaves_no_buffers);
    add_test_on_each_gpu("any-call-may-fail", test_any_call_may_fail);
    g_test_add_func("/mock/engine-recovers", test_engine_recovers);
    g_test_add_func("/mock/refusal", test_refusal_is_named_until_it_ends);
    g_test_add_func("/mock/no-engine", test_works_without_an_engine);
    g_test_add_func("/real/no-gpu", test_no_gpu_is_named);
    if (g_test_slow()) /* which would starve any other user of the card */
        add_test_on_gpu("memory-is-taken", test_memory_is_taken);
    return run_tests_with_orders();
}
