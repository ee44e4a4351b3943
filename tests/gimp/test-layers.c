/* Where the new layer goes, what it inherits, and what becomes of its source. */
#include "fixtures.h"

static int position_of(gint32 layer)
{
    return gimp_image_get_item_position(gimp_item_get_image(layer), layer);
}

static void assert_offsets(gint32 drawable, int x, int y)
{
    int left = 0, top = 0;
    gimp_drawable_offsets(drawable, &left, &top);
    g_assert_cmpint(left, ==, x);
    g_assert_cmpint(top, ==, y);
}

static void assert_name(gint32 item, const char *wanted)
{
    g_autofree char *name = gimp_item_get_name(item);
    g_assert_cmpstr(name, ==, wanted);
}

static void test_offset_layer_in_a_group_with_a_selection(void)
{
    g_autoptr(WpImage) pixels = image_noise(40, 30, srgb8(4), 1);
    gint32 image = new_image(100, 100, pixels->format), group = add_group(image, 0);
    add_layer(image, group, pixels, 50, 50);
    gint32 source = add_layer(image, group, pixels, -7, 13);
    add_layer(image, group, pixels, 0, 0);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 0, 20, 15, 60);
    g_autoptr(WpImage) selection = image_filled(40, 30, format_of(WP_U8, WP_LINEAR, 1), (Color){0});
    image_fill_box(selection, 7, 7, 15, 23, (Color){{1}});

    gint32 layer = run_recipe(source, "blur");
    assert_offsets(layer, -7, 13);
    g_assert_cmpint(gimp_item_get_parent(layer), ==, group);
    g_assert_cmpint(position_of(layer), ==, 1);
    g_assert_cmpint(position_of(source), ==, 2);
    assert_layer_matches(layer, (Problem){pixels, selection, "blur"});
}

static void test_layer_inherits_from_a_locked_source(void)
{
    g_autoptr(WpImage) pixels = image_noise(140, 30, srgb8(3), 2);
    g_autoptr(WpImage) coverage = image_noise(140, 30, format_of(WP_U8, WP_LINEAR, 1), 3);
    gint32 source = add_layer(new_image(200, 200, pixels->format), 0, pixels, 5, 6);
    gint32 mask = gimp_layer_create_mask(source, GIMP_ADD_MASK_WHITE);
    gimp_layer_add_mask(source, mask);
    put_pixels(mask, coverage);
    gimp_layer_set_mode(source, GIMP_LAYER_MODE_MULTIPLY);
    gimp_layer_set_composite_space(source, GIMP_LAYER_COLOR_SPACE_RGB_PERCEPTUAL);
    gimp_layer_set_opacity(source, 40);
    gimp_item_set_lock_content(source, TRUE);
    gimp_item_set_lock_position(source, TRUE);

    gint32 layer = run_recipe(source, "blur sigma=1 sobel");
    assert_name(layer, "Photo – Gaussian Blur, Sobel Edges");
    g_assert_cmpint(gimp_layer_get_mode(layer), ==, GIMP_LAYER_MODE_MULTIPLY);
    g_assert_cmpint(gimp_layer_get_composite_space(layer), ==,
                    GIMP_LAYER_COLOR_SPACE_RGB_PERCEPTUAL);
    g_assert_cmpfloat_with_epsilon(gimp_layer_get_opacity(layer), 40, 1e-9);
    assert_pixels(gimp_layer_get_mask(layer), coverage);
    assert_offsets(gimp_layer_get_mask(layer), 5, 6);
    g_assert_false(gimp_item_get_visible(source)); /* or it would multiply twice */
}

static void test_name_place_and_parasite(void)
{
    g_autoptr(WpImage) pixels = image_noise(40, 30, srgb8(4), 4);
    gint32 source = new_image_with(pixels);
    gint32 layer =
        run_recipe(source, "box-blur radius=2 place=below name=\"Glow #1 \"\"é\"\" %s\"");
    assert_name(layer, "Glow #1 \"é\" %s");
    g_assert_cmpint(position_of(layer), ==, 1);
    g_assert_true(gimp_item_get_visible(source));

    g_autofree char *path = g_build_filename(gimp_directory(), "saved.xcf", NULL);
    gimp_file_save(GIMP_RUN_NONINTERACTIVE, gimp_item_get_image(layer), layer, path, path);
    gint32 reopened = gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path);
    GimpParasite *parasite = gimp_item_get_parasite(
        gimp_image_get_layer_by_name(reopened, "Glow #1 \"é\" %s"), "warpaint-recipe");
    g_assert_cmpstr(
        gimp_parasite_data(parasite), ==,
        "{\"version\":1,\"recipe\":"
        "\"box-blur radius=2 radius-y=2 edge=clamp space=linear missing=spread inside=no\"}");
    gimp_parasite_free(parasite);
}

static void test_hide_source(void)
{
    static const struct {
        const char *recipe;
        bool cut_out, hidden;
    } cases[] = {{"blur", false, false},
                 {"blur", true, true},
                 {"sobel", true, false},
                 {"blur edge=zero", false, true},
                 {"blur hide-source=no", true, false},
                 {"blur hide-source=yes", false, true},
                 {"blur source=merged", false, false},
                 {"blur source=merged", true, true}};
    for (size_t n = 0; n < G_N_ELEMENTS(cases) * (WP_DOUBLE + 1); n++) {
        size_t i = n % G_N_ELEMENTS(cases);
        WpComponent component = (WpComponent)(n / G_N_ELEMENTS(cases));
        Color around = {{0, 0, 1, !cases[i].cut_out}};
        g_autoptr(WpImage) pixels =
            image_filled(300, 40, format_of(component, WP_LINEAR, 4), around);
        image_fill_box(pixels, 270, 10, 20, 20, (Color){{1, 0, 0, 1}});
        gint32 source = new_image_with(pixels);
        g_assert_true(gimp_item_get_visible(run_recipe(source, cases[i].recipe)));
        g_assert_cmpint(gimp_item_get_visible(source), ==, !cases[i].hidden);
    }
}

/* Two layers side by side, which together show `whole`. */
static gint32 add_halves(gint32 image, gint32 parent, WpImage *whole, int x, int y)
{
    const Color colors[] = {{{1, 0.2, 0, 1}}, {{0, 0.6, 1, 1}}};
    gint32 layer = -1;
    int half = whole->width / 2;
    for (int i = 0; i < 2; i++) {
        g_autoptr(WpImage) part = image_filled(half, whole->height, whole->format, colors[i]);
        image_fill_box(whole, i * half, 0, half, whole->height, colors[i]);
        layer = add_layer(image, parent, part, x + i * half, y);
    }
    return layer;
}

static void test_group_as_source(void)
{
    g_autoptr(WpImage) whole = image_noise(60, 30, srgb8(4), 0);
    gint32 image = new_image(100, 100, whole->format), group = add_group(image, 0);
    add_halves(image, group, whole, 9, -4);
    for (int pass_through = 0; pass_through < 2; pass_through++) {
        gimp_layer_set_mode(group,
                            pass_through ? GIMP_LAYER_MODE_PASS_THROUGH : GIMP_LAYER_MODE_NORMAL);
        gint32 layer = run_recipe(group, "blur");
        g_assert_cmpint(gimp_layer_get_mode(layer), ==, GIMP_LAYER_MODE_NORMAL);
        g_assert_cmpint(gimp_item_get_parent(layer), ==, -1);
        assert_offsets(layer, 9, -4);
        assert_layer_matches(layer, (Problem){whole, NULL, "blur"});
    }
}

static void test_merged(void)
{
    g_autoptr(WpImage) whole = image_noise(60, 30, srgb8(4), 0);
    gint32 image = new_image(60, 30, whole->format);
    gint32 hidden = add_layer(image, 0, whole, 3, 3);
    gint32 member = add_halves(image, add_group(image, 0), whole, 0, 0);
    gimp_image_raise_item_to_top(image, hidden);
    gimp_item_set_visible(hidden, FALSE);

    gint32 layer = run_recipe(member, "blur source=merged");
    g_assert_cmpint(gimp_item_get_parent(layer), ==, -1);
    g_assert_cmpint(position_of(layer), ==, 0);
    assert_offsets(layer, 0, 0);
    assert_layer_matches(layer, (Problem){whole, NULL, "blur"});
}

static void test_each_visible_layer(void)
{
    g_autoptr(WpImage) lower = image_noise(30, 30, srgb8(3), 1);
    g_autoptr(WpImage) upper = image_noise(20, 25, srgb8(4), 2);
    gint32 bottom = new_image_with(lower), image = gimp_item_get_image(bottom);
    gint32 group = add_group(image, 0), member = add_layer(image, group, upper, 1, 2);
    gint32 hidden = add_group(image, 0);
    add_layer(image, hidden, upper, 0, 0);
    gimp_item_set_visible(hidden, FALSE);

    gint32 first = run_recipe(bottom, "sobel source=layers");
    g_assert_cmpint(gimp_item_get_parent(first), ==, group);
    g_assert_cmpint(position_of(member), ==, 1);
    assert_layer_matches(first, (Problem){upper, NULL, "sobel"});

    int count = 0;
    g_autofree gint32 *layers = gimp_image_get_layers(image, &count);
    g_assert_cmpint(count, ==, 4);
    assert_layer_matches(layers[2], (Problem){lower, NULL, "sobel"});
    g_free(gimp_item_get_children(hidden, &count));
    g_assert_cmpint(count, ==, 1);
}

void add_layer_tests(void)
{
    g_test_add_func("/gimp/offset-layer-in-a-group", test_offset_layer_in_a_group_with_a_selection);
    g_test_add_func("/gimp/layer-inherits", test_layer_inherits_from_a_locked_source);
    g_test_add_func("/gimp/name-place-and-parasite", test_name_place_and_parasite);
    g_test_add_func("/gimp/hide-source", test_hide_source);
    g_test_add_func("/gimp/group-as-source", test_group_as_source);
    g_test_add_func("/gimp/merged", test_merged);
    g_test_add_func("/gimp/each-visible-layer", test_each_visible_layer);
}
