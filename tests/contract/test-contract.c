/* What every operation owes the rest of Warpaint, checked on the examples that it lists. */
#include "core/backend/primitives/pointwise.h"
#include "examples.h"
#include "tests/support/faults.h"
#include "tests/support/resident.h"
#include "tests/support/watch.h"

static const Sizing small = {6000, false};

static WpResult *run(WpDevices *devices, Example example, const char *job, GError **error)
{
    g_autofree char *text = g_strjoin(" ", example.steps, job, NULL);
    g_autoptr(WpRecipe) recipe = prepare_steps(text, NULL);
    return wp_run(devices, recipe, &(WpInput){.image = example.image}, NULL, error);
}

/* A dialog and GEGL plan before a kernel is loaded. */
static void test_declarations(void)
{
    g_autoptr(WpImage) image = image_noise(9, 9, srgb8(4), 1);
    for (const WpOp *const *op = wp_ops; *op; op++) {
        g_assert_true((*op)->examples && *(*op)->examples && (*op)->cost);
        g_autoptr(WpRecipe) recipe = wp_recipe_starter(*op);
        g_autofree WpPlan *plan = wp_plan_new(recipe, (WpInput){.image = image});
        g_assert_true((*op)->seconds || plan->steps->cost.nanoseconds > 0);
    }
}

/* What a layer's parasite keeps must give that layer again. */
static void check_reads_back(Device *device, Example example)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(example.steps, NULL);
    g_autofree char *given = wp_recipe_to_text(recipe), *before = wp_recipe_steps_to_text(recipe);
    g_autoptr(WpRecipe) again = wp_recipe_parse(given, NULL);
    g_autofree char *read_back = wp_recipe_steps_to_text(again);
    g_assert_cmpstr(read_back, ==, before);

    wp_recipe_free(recipe);
    recipe = prepare_steps(example.steps, NULL);
    g_autofree char *prepared = wp_recipe_steps_to_text(recipe);
    g_autofree WpPlan *plan = wp_plan_new(recipe, (WpInput){.image = example.image});
    g_autoptr(WpResult) first = wp_result_new(recipe);
    if (plan->makes_pixels)
        first->image =
            wp_image_new(plan->result.width, plan->result.height, plan->result.format, NULL);
    WpFrame frame = {plan, first, .output = first->image};
    g_assert_true(
        wp_pipeline_run(backend_of(device), (WpStack){&frame, 1, 1, NULL}, &(WpMonitor){0}, NULL));
    g_autofree char *after = wp_recipe_steps_to_text(recipe);
    g_assert_cmpstr(after, ==, prepared);

    g_autofree char *resolved = wp_recipe_steps_to_text(first->recipe);
    g_autoptr(WpImage) second = run_steps(device, resolved, example.image);
    assert_same_pixels(second, first->image);
}

static void test_recipe_reads_back(Device *device)
{
    check_examples(device, check_reads_back, small);
}

static void check_agrees(Device *device, Example example)
{
    g_autoptr(WpResult) wanted = run_plainly(example.steps, (WpInput){.image = example.image});
    g_autoptr(WpResult) got = run_input(device, example.steps, (WpInput){.image = example.image});
    assert_results_agree(got, wanted, example.steps);
}

static void test_back_ends_agree(Device *device)
{
    check_examples(device, check_agrees, small);
}

static WpDevices *client;

static void check_remote(Device *device, Example example)
{
    g_autoptr(WpResult) wanted = run(device->devices, example, "device=cuda", NULL);
    g_autoptr(WpResult) got = run(client, example, "device=cuda", NULL);
    g_assert_true(got->is_resident && !wanted->is_resident);
    assert_results_agree(got, wanted, example.steps);
    assert_same_pixels(got->image, wanted->image);
}

static void test_remote_agrees(Device *device)
{
    g_auto(Resident) resident = resident_start(module_of(device), 60);
    client = new_client(&resident);
    check_examples(device, check_remote, small);
    g_clear_pointer(&client, wp_devices_free);
}

static MemoryWatch *memory;

/* A filter with a reach stays on the GPU, and of any other the report tells the truth. */
static void check_tiled(Device *device, Example example)
{
    g_autoptr(WpResult) whole = run(device->devices, example, "device=cuda", NULL);
    memory->peak = 0;
    g_autoptr(GError) error = NULL;
    g_autoptr(WpResult) tiled = run(device->devices, example, "device=cuda memory=2", &error);
    g_assert_no_error(error);
    g_assert_cmpuint(memory->peak, <=, 2 << 20);
    g_assert_cmpuint(memory->used, ==, 0);
    g_assert_cmpstr(tiled->device, ==, example.is_local ? "cuda" : "mixed");
    g_assert_true(example.is_local == !tiled->notice);
    assert_results_agree(tiled, whole, example.steps);
}

static void test_tiled_agrees(Device *device)
{
    memory = watch_memory(backend_of(device));
    check_examples(device, check_tiled, (Sizing){140000, true});
}

static void check_each_fault(Device *device, Example example)
{
    g_autofree char *job = g_strconcat("device=", device->kind, NULL);
    fault_allocations_left = -1;
    g_autoptr(WpResult) wanted = run(device->devices, example, job, NULL), result = NULL;
    for (int faults = 0; !result; faults++) {
        g_autoptr(GError) error = NULL;
        fault_allocations_left = faults;
        result = run(device->devices, example, job, &error);
        g_assert_cmpstr(error ? error->message : NULL, ==, result ? NULL : FAULT_MESSAGE);
        g_assert_true((fault_allocations_left >= 0) == (result != NULL));
        g_assert_cmpuint(memory->used, ==, 0);
    }
    assert_same_pixels(result->image, wanted->image);
}

static void test_any_allocation_may_fail(Device *device)
{
    memory = watch_memory(backend_of(device));
    fault_install_in_alloc(backend_of(device));
    check_examples(device, check_each_fault, small);
}

static bool is_near(int at, int speck, int length, int reach, bool wraps)
{
    return abs(at - speck) <= reach || (wraps && length - abs(at - speck) <= reach);
}

/* A selection's surroundings are cut out by the reach. The speck lies where borders fold it. */
static void check_reach(Device *device, Example example)
{
    if (!example.is_local)
        return;
    const WpImage *image = example.image;
    g_autoptr(WpResult) clean = run_input(device, example.steps, (WpInput){.image = image});
    g_autofree WpPlan *plan = wp_plan_new(clean->recipe, (WpInput){.image = image});
    g_autoptr(WpImage) spoilt =
        wp_image_crop(image, (WpRect){0, 0, image->width, image->height}, NULL);
    sample_set(spoilt, 0, 1, (Color){{NAN, NAN, NAN, 1}});
    g_autoptr(WpImage) result = run_steps(device, example.steps, spoilt);
    for (int i = 0; i < image->width * image->height; i++) {
        int x = i % image->width, y = i / image->width;
        if (is_near(x, 0, image->width, plan->reach.x, plan->reach.wraps) &&
            is_near(y, 1, image->height, plan->reach.y, plan->reach.wraps))
            sample_set(result, x, y, sample_get(clean->image, x, y));
    }
    assert_same_floats(result, clean->image, example.steps);
}

static void test_reach_is_true(Device *device)
{
    check_examples(device, check_reach, (Sizing){small.pixels, true});
}

static void test_a_missing_wait_shows(Device *device)
{
    WpBackend *gpu = backend_of(device);
    float one = 1;
    g_auto(WpBuffer) src = wp_buffer_from_host(gpu, wp_view_of_floats(&one, 1, 1));
    g_auto(WpBuffer) dst = wp_buffer_new(gpu, src.view);
    wp_pointwise(gpu, (WpPointwise){.kind = WP_POINTWISE_COPY}, &src.view, 1, &dst.view);
    g_assert_true(isnan(*(float *)dst.view.pixels));
    g_assert_true(wp_backend_finish(gpu, NULL));
    g_assert_cmpfloat(*(float *)dst.view.pixels, ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/ops/declarations", test_declarations);
    add_test_on_deferring_mock("a-missing-wait-shows", test_a_missing_wait_shows);
    add_slow_test("recipe-reads-back", test_recipe_reads_back);
    add_test_on_each_device("back-ends-agree", test_back_ends_agree);
    add_test_on_deferring_mock("back-ends-agree", test_back_ends_agree);
    add_test_on_each_gpu("remote-agrees", test_remote_agrees);
    add_test_on_each_gpu("tiled-agrees", test_tiled_agrees);
    add_slow_test("any-allocation-may-fail", test_any_allocation_may_fail);
    add_test_on_deferring_mock("any-allocation-may-fail", test_any_allocation_may_fail);
    add_slow_test("reach-is-true", test_reach_is_true);
    add_bands_tests();
    add_rows_tests();
    return g_test_run();
}
