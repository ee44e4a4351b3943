/* An image that passes through a GPU's window in bands gives the bits that a whole one does. */
#include "core/backend/cpu/cpu.h"
#include "examples.h"
#include "tests/support/faults.h"
#include "tests/support/resident.h"

/* The window holds so many of the image's rows, which makes bands of an eighth or more. */
enum { WINDOW_ROWS = 512 };

static WpBackend untouched;
static int sent, sent_before_receiving, received;

static void count_send(WpBackend *self, const guint8 *part, const WpView *dst, int slot)
{
    sent++;
    sent_before_receiving += received == 0;
    untouched.send(self, part, dst, slot);
}

static void count_receive(WpBackend *self, const WpView *src, guint8 *part, int slot)
{
    received++;
    untouched.receive(self, src, part, slot);
}

static void count_transfers(Device *device)
{
    wp_devices_set_cpu(device->devices, wp_cpu_new(wp_cpu_best_kernels(), 3));
    WpBackend *gpu = backend_of(device);
    untouched = *gpu;
    gpu->send = count_send;
    gpu->receive = count_receive;
}

/* Without a window, the image goes whole. Returns whether the two ways overlapped. */
static bool check_input(Device *device, const char *steps, WpInput input)
{
    WpBackend *gpu = backend_of(device);
    sent = sent_before_receiving = received = gpu->window_bytes = 0;
    g_autoptr(WpResult) whole = run_input(device, steps, input);
    g_assert_cmpint(sent + received, ==, 0);

    gpu->window_bytes = MIN(untouched.window_bytes,
                            wp_image_bytes(input.image) / input.image->height * WINDOW_ROWS);
    g_autoptr(WpResult) banded = run_input(device, steps, input);
    g_assert_cmpint(sent, >, 1);
    assert_results_agree(banded, whole, steps);
    assert_same_pixels(banded->image, whole->image);
    gpu->window_bytes = untouched.window_bytes;
    return sent_before_receiving < sent;
}

static void check_example(Device *device, Example example)
{
    check_input(device, example.steps, (WpInput){.image = example.image});
}

static void test_examples(Device *device)
{
    count_transfers(device);
    check_examples(device, check_example, (Sizing){140000, false});
}

static void test_short_reach_goes_both_ways(Device *device)
{
    static const char *const recipes[] = {
        "blur sigma=2", "sobel edge=zero", "blur sigma=5 edge=mirror",
        "blur sigma=1 sobel blur sigma=1", "convolve kernel=1,2,0;0,5,1;3,0,0;1,1,1 method=direct"};
    const WpFormat formats[] = {srgb8(4), srgb8(3), floats(1), format_of(WP_U16, WP_PERCEPTUAL, 2)};
    count_transfers(device);
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        g_autoptr(WpImage) image = image_noise(131, 600 + 67 * (int)i, formats[i], 1);
        for (size_t k = 0; k < G_N_ELEMENTS(recipes); k++)
            g_assert_true(check_input(device, recipes[k], (WpInput){.image = image}));
        g_autoptr(WpImage) soft = image_noise(image->width, image->height, floats(1), 2);
        g_assert_true(
            check_input(device, "blur sigma=2", (WpInput){.image = image, .selection = soft}));
        g_assert_false(check_input(device, "blur sigma=2 edge=wrap", (WpInput){.image = image}));
    }
}

/* The heights put the last band's end at each place between two coarse rows. */
static void test_coarse_grid_goes_both_ways(Device *device)
{
    static const char *const recipes[] = {"blur sigma=6",
                                          "blur sigma=10 edge=mirror",
                                          "blur sigma=13 edge=zero",
                                          "blur sigma=22",
                                          "blur sigma=1 sigma-y=17 edge=mirror",
                                          "blur sigma=40 sigma-y=1",
                                          "blur sigma=7 blur sigma=9",
                                          "unsharp sigma=10"};
    const WpFormat formats[] = {srgb8(4), floats(1), floats(4)};
    count_transfers(device);
    for (int i = 0; i < 7; i++) {
        g_autoptr(WpImage) image = image_noise(37, 894 + i, formats[i % 3], 1);
        for (size_t k = 0; k < G_N_ELEMENTS(recipes); k++)
            g_assert_true(check_input(device, recipes[k], (WpInput){.image = image}));
    }
}

static void test_costly_margins_go_whole(Device *device)
{
    static const char *const recipes[] = {"blur sigma=30", "blur sigma=10 edge=wrap",
                                          "blur sigma=10 median radius=2",
                                          "selective-blur sigma=6"};
    g_autoptr(WpImage) image = image_noise(16, 900, floats(1), 1);
    count_transfers(device);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        g_assert_false(check_input(device, recipes[i], (WpInput){.image = image}));
}

static void test_copying_sink_gets_a_coarse_grid_whole(Device *device)
{
    g_autoptr(WpImage) image = image_noise(16, 900, floats(1), 1);
    g_autoptr(WpImage) wanted = run_steps(device, "blur sigma=10", image);
    g_autoptr(WpImage) got = image_noise(16, 900, floats(1), 2);
    count_transfers(device);
    backend_of(device)->window_bytes = wp_image_bytes(image);
    sent = sent_before_receiving = received = 0;
    WpInput input = {.image = image, .sink = {store_copy, got, .tile_height = 64}};
    wp_result_free(run_input(device, "blur sigma=10", input));
    g_assert_cmpint(sent, >, 1);
    g_assert_cmpint(sent_before_receiving, ==, sent);
    assert_same_pixels(got, wanted);
}

/* So large that several threads copy. */
static void test_threads_and_engine(Device *device)
{
    g_auto(Resident) resident = resident_start(module_of(device), 60);
    g_autoptr(WpDevices) client = new_client(&resident);
    g_autoptr(WpImage) image = image_noise(1501, 1203, floats(4), 1);
    for (int is_remote = 0; is_remote < 2; is_remote++) {
        Device there = {is_remote ? client : device->devices, device->kind, device->name};
        count_transfers(&there);
        g_assert_true(check_input(&there, "sobel", (WpInput){.image = image}));
        g_assert_true(check_input(&there, "blur sigma=20", (WpInput){.image = image}));
        g_assert_false(check_input(&there, "box-blur radius=40", (WpInput){.image = image}));
    }
}

static void test_any_wait_may_fail(Device *device)
{
    g_autoptr(WpImage) image = image_noise(64, 700, srgb8(4), 1);
    g_autoptr(WpImage) wanted = run_steps(device, "blur sobel", image);
    g_autoptr(WpRecipe) recipe = wp_recipe_parse("blur sobel device=cuda", NULL);
    backend_of(device)->window_bytes = wp_image_bytes(image);
    fault_install(backend_of(device));
    g_autoptr(WpResult) result = NULL;
    int calls = 0;
    for (; !result; calls++) {
        g_autoptr(GError) error = NULL;
        fault_plant(FAULT_PASSING, calls);
        result = wp_run(device->devices, recipe, &(WpInput){.image = image}, NULL, &error);
        g_assert_cmpstr(error ? error->message : NULL, ==, result ? NULL : FAULT_MESSAGE);
    }
    fault_plant(FAULT_PASSING, -1);
    g_assert_cmpint(calls, >, 20);
    assert_same_pixels(result->image, wanted);
}

static void add(const char *name, DeviceTest *test)
{
    add_test_on_deferring_mock(name, test);
    add_test_on_gpu(name, test);
}

void add_bands_tests(void)
{
    add("bands/examples", test_examples);
    add("bands/short-reach-goes-both-ways", test_short_reach_goes_both_ways);
    add("bands/coarse-grid-goes-both-ways", test_coarse_grid_goes_both_ways);
    add("bands/costly-margins-go-whole", test_costly_margins_go_whole);
    add("bands/copying-sink", test_copying_sink_gets_a_coarse_grid_whole);
    add("bands/threads-and-engine", test_threads_and_engine);
    add("bands/any-wait-may-fail", test_any_wait_may_fail);
}
