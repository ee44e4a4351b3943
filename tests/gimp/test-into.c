/* Other layers in a call: as a depth map, as hints, as the source and as where the result goes. */
#include "fixtures.h"

static const Color white = {{1, 1, 1, 1}}, black = {{0, 0, 0, 1}}, green = {{0, 1, 0, 1}};

static gint32 add_named(gint32 image, const char *name, WpImage *taken, int x, int y)
{
    g_autoptr(WpImage) pixels = taken;
    gint32 layer = add_layer(image, 0, pixels, x, y);
    gimp_item_set_name(layer, name);
    return layer;
}

/* At (20, 10), with a line down its middle. */
static gint32 new_ink(void)
{
    WpImage *pixels = image_filled(200, 100, srgb8(3), white);
    image_fill_box(pixels, 98, 0, 4, 100, black);
    return add_named(new_image(300, 200, srgb8(3)), "Ink", pixels, 20, 10);
}

static guint32 color_on_canvas(gint32 layer, int x, int y)
{
    int left = 0, top = 0;
    gimp_drawable_offsets(layer, &left, &top);
    g_autoptr(WpImage) pixels = get_pixels(layer, srgb8(4));
    guint32 color = rgba_at(pixels, x - left, y - top);
    return color & 0xff ? color : 0;
}

static void test_into_makes_its_layer_once(void)
{
    gint32 ink = new_ink(), image = gimp_item_get_image(ink);
    gint32 flats = run_recipe(ink, "fill x=5 y=5 color=#ff0000 into=\"My flats\" place=below");
    g_assert_cmpint(gimp_image_get_layer_by_name(image, "My flats"), ==, flats);
    g_assert_cmpint(gimp_image_get_item_position(image, flats), ==, 1);
    gimp_layer_set_opacity(flats, 40);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 0, 0, 300, 50);
    g_assert_cmpint(run_recipe(flats, "fill x=150 y=5 color=#0000ff from=Ink into=\"My flats\""),
                    ==, flats);
    g_assert_true(count_layers(image) == 2 && gimp_layer_get_opacity(flats) == 40);
    g_assert_cmphex(color_on_canvas(flats, 30, 90), ==, 0xff0000ff);
    g_assert_cmphex(color_on_canvas(flats, 200, 49), ==, 0x0000ffff);
    g_assert_cmphex(color_on_canvas(flats, 200, 50), ==, 0);
}

static void test_a_small_layer_grows(void)
{
    gint32 ink = new_ink(), image = gimp_item_get_image(ink);
    gint32 patch = add_named(image, "Patch", image_filled(50, 150, srgb8(3), green), 200, 40);
    run_recipe(ink, "fill x=5 y=5 color=#ff0000 into=Patch");
    g_assert_true(gimp_drawable_width(patch) == 230 && gimp_drawable_height(patch) == 180);
    g_assert_cmphex(color_on_canvas(patch, 20, 10), ==, 0xff0000ff);
    g_assert_cmphex(color_on_canvas(patch, 150, 50), ==, 0);
    g_assert_cmphex(color_on_canvas(patch, 210, 50), ==, 0x00ff00ff);
    g_assert_cmphex(color_on_canvas(patch, 249, 189), ==, 0x00ff00ff);
    run_recipe(ink, "blur sigma=0 into=Patch");
    g_assert_cmphex(color_on_canvas(patch, 219, 50), ==, 0xffffffff);
    g_assert_cmphex(color_on_canvas(patch, 220, 50), ==, 0x00ff00ff);
}

static void test_refusals(void)
{
    gint32 ink = new_ink(), image = gimp_item_get_image(ink);
    gint32 patch = add_named(image, "Patch", image_filled(50, 50, srgb8(4), green), 0, 0);
    gimp_item_set_name(add_group(image, 0), "Group");
    assert_refused(image, ink, "blur into=Group", "into=Group: a group*");
    assert_refused(image, ink, "blur into=Patch source=layers", "*only one source");
    assert_refused(image, ink, "blur from=Pencil", "from=Pencil: the image has no such layer");
    assert_refused(image, ink, "fill hints=layer:Pencil", "*the image has no such layer");
    assert_refused(image, ink, "lens-blur depth=layer:Patch", "*do not cover*");
    assert_refused(image, ink, "lens-blur depth=selection", "*nothing is selected");
    gimp_item_set_lock_content(patch, TRUE);
    assert_refused(image, ink, "blur into=Patch", "*locked*");
}

static void test_hints_line_up(void)
{
    gint32 ink = new_ink();
    WpImage *strokes = image_filled(60, 5, srgb8(4), (Color){{0}});
    image_fill_box(strokes, 0, 0, 9, 5, green);
    image_fill_box(strokes, 50, 0, 9, 5, black);
    add_named(gimp_item_get_image(ink), "Hints", strokes, 90, 50);
    gint32 flats = run_recipe(ink, "fill hints=layer:Hints");
    g_assert_cmphex(color_on_canvas(flats, 119, 20), ==, 0x00ff00ff);
    g_assert_cmphex(color_on_canvas(flats, 120, 20), ==, 0x000000ff);
}

static void test_a_selection_as_depth(void)
{
    g_autoptr(WpImage) pixels = image_noise(120, 90, srgb8(3), 1);
    gint32 layer = new_image_with(pixels), image = gimp_item_get_image(layer);
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 30, 20, 40, 40);
    gimp_selection_feather(image, 9);
    g_autoptr(WpImage) selection =
        get_pixels(gimp_image_get_selection(image), format_of(WP_U8, WP_LINEAR, 1));
    put_layer("depth", wp_image_crop(selection, (WpRect){0, 0, 120, 90}, NULL), 0, 0);
    g_autoptr(WpResult) wanted =
        run_plainly("lens-blur depth=layer:depth focus=1 near=white", (WpInput){.image = pixels});
    gint32 expected = add_layer(image, 0, wanted->image, 0, 0);
    assert_alike(run_recipe(layer, "lens-blur depth=selection focus=1 near=white"), expected);
    gimp_image_set_active_layer(image, layer);
    run_recipe(layer, "lens-blur depth=selection focus=1 near=white target=replace");
    assert_alike(layer, expected);
    assert_pixels(gimp_image_get_selection(image), selection);
    g_assert_cmpint(gimp_image_get_active_drawable(image), ==, layer);
}

void add_into_tests(void)
{
    g_test_add_func("/gimp/into-makes-its-layer-once", test_into_makes_its_layer_once);
    g_test_add_func("/gimp/into-a-small-layer", test_a_small_layer_grows);
    g_test_add_func("/gimp/layer-refusals", test_refusals);
    g_test_add_func("/gimp/hints-line-up", test_hints_line_up);
    g_test_add_func("/gimp/selection-as-depth", test_a_selection_as_depth);
}
