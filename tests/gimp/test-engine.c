/* The resident engine under GIMP: with it, through its faults, and without it. */
#include "fixtures.h"
#include "processes.h"
#include "tests/support/orders.h"

enum { POLL_MICROSECONDS = 20000, MAX_POLLS = 500 };

/* Its result comes down in three bands, and it is worth an open GPU but not a cold one. */
static WpImage *new_photo(void)
{
    return image_noise(1500, 2100, srgb8(4), 1);
}
#define STEPS "box-blur radius=1 box-blur radius=1"

static bool reports(gint32 layer, const char *options, const char *text)
{
    g_autofree char *recipe = g_strconcat(STEPS " target=none ", options, NULL);
    g_auto(Answer) answer = call_run(gimp_item_get_image(layer), layer, recipe);
    g_assert_cmpint(answer.status, ==, GIMP_PDB_SUCCESS);
    return strstr(answer.text, text) != NULL;
}

static void await_gpu(gint32 layer)
{
    for (int i = 0; !reports(layer, "device=auto", "\"device\":\"cuda\""); i++) {
        g_assert_cmpint(i, <, MAX_POLLS);
        g_usleep(POLL_MICROSECONDS);
    }
}

static void test_engine_stays_and_comes_back(void)
{
    g_autoptr(WpImage) pixels = new_photo();
    gint32 layer = new_image_with(pixels);
    g_assert_true(reports(layer, "device=cuda", "\"resident\":true"));
    pid_t engine = find_engine();
    g_assert_true(reports(layer, "device=auto", "\"resident\":true"));
    g_assert_true(reports(layer, "device=cpu", "\"resident\":false"));
    g_assert_cmpint(find_engine(), ==, engine);

    end_process(engine);
    g_assert_true(reports(layer, "device=auto", "starting in the background"));
    await_gpu(layer);
    end_process(find_engine());
    g_assert_true(reports(layer, "device=cuda", "\"resident\":true"));
    gimp_image_delete(gimp_item_get_image(layer));
}

/* Returns whether the fault came before the job's end. */
static bool check_fault(gint32 source, const char *recipe, FaultKind kind, int calls,
                        const WpImage *wanted)
{
    gint32 image = gimp_item_get_image(source);
    await_gpu(source);
    order_fault(kind, calls);
    gint32 first = next_item_id(image);
    g_auto(Answer) answer = call_run(image, source, recipe);
    g_assert_cmpint(answer.status, ==, GIMP_PDB_SUCCESS);
    assert_pixels(answer.layer, wanted);
    g_assert_cmpint(count_items_since(image, first), ==, 1);
    gimp_image_remove_layer(image, answer.layer);
    bool has_struck = strstr(answer.text, "\"device\":\"cpu\"") != NULL;
    g_assert_nonnull(strstr(answer.text, !has_struck            ? "\"notice\":null"
                                         : kind == FAULT_KILLED ? "engine has ended"
                                                                : FAULT_MESSAGE));
    return has_struck;
}

/* Also while the first rows are in GIMP and the last are still on the GPU. */
static void test_fault_at_any_time(void)
{
    static const char *const steps[] = {STEPS, "box-blur radius=1 fill x=1 y=1 threshold=200"};
    static const FaultKind kinds[] = {FAULT_PASSING, FAULT_BROKEN, FAULT_KILLED};
    g_autoptr(WpImage) pixels = new_photo();
    gint32 source = new_image_with(pixels);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *recipe = g_strconcat(steps[i], " hide-source=no device=auto", NULL);
        g_autofree char *plain = g_strconcat(steps[i], " device=cpu", NULL);
        g_auto(Answer) on_cpu = call_run(gimp_item_get_image(source), source, plain);
        g_autoptr(WpImage) wanted = get_pixels(on_cpu.layer, pixels->format);
        int faults = 0;
        while (check_fault(source, recipe, kinds[faults % 3], faults * (i ? 7 : 1), wanted))
            faults++;
        g_assert_cmpint(faults, >, 5);
        pid_t engine = find_engine();
        if (engine) /* with the fault that is still to come */
            end_process(engine);
    }
    gimp_image_delete(gimp_item_get_image(source));
}

static void test_works_alone(void)
{
    g_assert_cmpint(find_keeper(), ==, 0);
    g_autoptr(WpImage) pixels = image_noise(300, 200, srgb8(4), 1);
    gint32 source = new_image_with(pixels);
    assert_layer_matches(run_recipe(source, "blur"), (Problem){pixels, NULL, "blur"});
    g_assert_true(reports(source, "device=cuda", "\"resident\":false"));
    g_assert_true(reports(source, "device=auto", "The CPU finishes"));
}

static void test_keeper_is_killed(void)
{
    end_process(find_keeper());
    test_works_alone();
}

void add_engine_tests(bool is_mock)
{
    g_test_add_func("/gimp/engine-stays-and-comes-back", test_engine_stays_and_comes_back);
    if (is_mock)
        g_test_add_func("/gimp/fault-at-any-time", test_fault_at_any_time);
    g_test_add_func("/gimp/keeper-is-killed", test_keeper_is_killed); /* for good, so it is last */
}

void add_alone_tests(void)
{
    g_test_add_func("/gimp/works-alone", test_works_alone);
}
