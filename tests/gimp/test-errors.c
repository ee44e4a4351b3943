/* Bad input leaves the image as it was. */
#include "fixtures.h"

static gint32 new_photo(void)
{
    g_autoptr(WpImage) pixels = image_noise(20, 20, srgb8(4), 1);
    return new_image_with(pixels);
}

static void test_bad_options(void)
{
    gint32 layer = new_photo(), image = gimp_item_get_image(layer);
    assert_refused(image, layer, "blur colour=red", "colour=red: unknown option*");
    assert_refused(image, layer, "blur report=/nonexistent/r.json",
                   "report=*folder does not exist");
    assert_refused(image, layer, "blur report=/", "report=*is a folder*");
    assert_refused(image, layer, "blur report=lines.csv", "report=*no list*");
    assert_refused(image, layer, "blur device=cuda:99", "*");
}

static void test_bad_arguments(void)
{
    gint32 layer = new_photo(), image = gimp_item_get_image(layer);
    gimp_image_clean_all(image);
    static const struct {
        double sigma;
        int count;
        const char *pattern;
    } cases[] = {
        {NAN, 5, "*sigma*"}, {-1, 5, "sigma=-1: *0 to 1500"}, {3, 3, "*5 arguments, not 3"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        GimpParam arguments[] = {{GIMP_PDB_INT32, {.d_int32 = GIMP_RUN_NONINTERACTIVE}},
                                 {GIMP_PDB_IMAGE, {.d_image = image}},
                                 {GIMP_PDB_DRAWABLE, {.d_drawable = layer}},
                                 {GIMP_PDB_FLOAT, {.d_float = cases[i].sigma}},
                                 {GIMP_PDB_STRING, {.d_string = ""}}};
        int count = 0;
        GimpParam *values =
            gimp_run_procedure2("plug-in-warpaint-blur", &count, cases[i].count, arguments);
        g_auto(Answer) answer = answer_of(values, count);
        g_assert_cmpint(answer.status, ==, GIMP_PDB_CALLING_ERROR);
        g_assert_true(g_pattern_match_simple(cases[i].pattern, answer.text));
    }
    g_assert_false(gimp_image_is_dirty(image));
}

static void test_bad_drawables(void)
{
    gint32 layer = new_photo(), image = gimp_item_get_image(layer);
    assert_refused(image, -1, "blur", "There is no drawable -1*");
    assert_refused(image, new_photo(), "blur", "*is not part of image*");
    assert_refused(image, gimp_layer_copy(layer), "blur", "*is not part of image*");
    g_auto(Answer) answer = call_run(-1, layer, "blur");
    g_assert_cmpstr(answer.text, ==, "There is no image -1");

    gimp_item_set_visible(layer, FALSE);
    assert_refused(image, layer, "blur source=layers", "*no layer is visible");
}

static void test_selection_misses(void)
{
    g_autoptr(WpImage) pixels = image_noise(20, 20, srgb8(4), 1);
    gint32 image = new_image(100, 100, pixels->format), layer = add_layer(image, 0, pixels, 40, 40);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 0, 0, 10, 10);
    assert_refused(image, layer, "blur", "The selection does not touch \"Photo\"");

    /* Now its bounds hold the layer, but still none of its pixels do. */
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_ADD, 90, 90, 10, 10);
    assert_refused(image, layer, "blur target=replace", "The selection does not touch \"Photo\"");

    add_layer(image, 0, pixels, 0, 0);
    run_recipe(layer, "blur source=layers");
    g_assert_cmpint(count_layers(image), ==, 3);
}

static void test_what_cannot_be_replaced(void)
{
    g_autoptr(WpImage) pixels = image_noise(20, 20, srgb8(4), 1);
    gint32 image = new_image(20, 20, pixels->format), group = add_group(image, 0);
    gint32 layer = add_layer(image, group, pixels, 0, 0);
    gint32 mask = gimp_layer_create_mask(layer, GIMP_ADD_MASK_WHITE);
    gimp_layer_add_mask(layer, mask);
    assert_refused(image, group, "blur target=replace", "*a group*target=layer");
    assert_refused(image, layer, "blur target=replace source=merged", "*merged*target=layer");

    gimp_item_set_lock_content(group, TRUE);
    assert_refused(image, layer, "blur target=replace", "\"Photo\": *locked*");
    assert_refused(image, mask, "blur target=replace", "*locked*");
    g_assert_cmpint(gimp_item_get_parent(run_recipe(layer, "blur")), ==, group);
}

static void test_floating_selection(void)
{
    g_autoptr(WpImage) pixels = image_noise(20, 20, srgb8(4), 1);
    gint32 layer = new_image_with(pixels), floating = gimp_layer_copy(layer);
    gimp_floating_sel_attach(floating, layer);
    gimp_layer_set_lock_alpha(floating, FALSE);
    assert_refused(gimp_item_get_image(layer), floating, "blur", "*floating selection*");
    run_recipe(floating, "blur target=replace");
    assert_layer_matches(floating, (Problem){pixels, NULL, "blur"});
}

void add_error_tests(void)
{
    g_test_add_func("/gimp/bad-options", test_bad_options);
    g_test_add_func("/gimp/bad-arguments", test_bad_arguments);
    g_test_add_func("/gimp/bad-drawables", test_bad_drawables);
    g_test_add_func("/gimp/selection-misses", test_selection_misses);
    g_test_add_func("/gimp/what-cannot-be-replaced", test_what_cannot_be_replaced);
    g_test_add_func("/gimp/floating-selection", test_floating_selection);
}
