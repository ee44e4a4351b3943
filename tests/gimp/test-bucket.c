/* The bucket tool's clicks. */
#include "driver.h"

/* Four fields behind black lines. The third has a darker half. */
static gint32 new_fields(void)
{
    g_autoptr(WpImage) paper = image_filled(520, 400, srgb8(3), (Color){{1, 1, 1, 1}});
    image_fill_box(paper, 260, 200, 130, 200, (Color){{0.8, 0.8, 0.8, 1}});
    for (int x = 129; x < 500; x += 130)
        image_fill_box(paper, x, 0, 2, 400, (Color){{0, 0, 0, 1}});
    gimp_context_set_foreground(&(GimpRGB){0, 0, 1, 1});
    return add_layer(new_image(600, 500, srgb8(3)), 0, paper, 30, 20);
}

static void assert_fills(gint32 source, const char *recipe)
{
    Answer answer = dialog_close("alt+o");
    g_assert_cmpint(count_layers(gimp_item_get_image(source)), ==, 2);
    assert_as_scripted(answer, source, recipe);
    forget_settings("fill");
}

static void choose_color(const char *hex)
{
    xdotool("key %s", key_of("Colour"));
    focus_window("^Colour$");
    xdotool("key alt+n ctrl+a type %s", hex);
    edit("key Tab");
    xdotool("key alt+o");
    focus_window(". Warpaint$");
}

static void test_two_clicks(void)
{
    gint32 source = new_fields();
    WpRect area = dialog_open("fill", source).area;
    click_at(50, 60);
    choose_color("ff8000");
    xdotool("key %s", key_of("Threshold"));
    type_number("80");
    click_at(300, 70);
    g_autoptr(WpImage) shown = screenshot(area);
    g_assert_cmpmem(wp_image_at(shown, 5, 390), 3, "\x00\x00\xff", 3);
    g_assert_cmpmem(wp_image_at(shown, 200, 5), 3, "\xff\xff\xff", 3);
    g_assert_cmpmem(wp_image_at(shown, 300, 390), 3, "\xff\x80\x00", 3);
    assert_fills(source,
                 "fill seeds=50,60 color=#0000ff fill seeds=300,70 color=#ff8000 threshold=80");
}

static void test_undo_and_adjust(void)
{
    gint32 source = new_fields();
    dialog_open("fill", source);
    click_at(200, 60);
    g_assert_cmpstr(edit("key ctrl+z"), ==, "Click in the preview to fill a region.");
    click_at(50, 60);
    click_at(450, 10);
    click_at(200, 60);
    edit("key %s", key_of("Undo click"));
    click_at(300, 70);
    edit("key %s", key_of("Adjust the last click"));
    xdotool("key %s", key_of("Threshold"));
    type_number("80");
    assert_fills(
        source,
        "fill seeds=50,60;450,10 color=#0000ff fill seeds=300,70 color=#0000ff threshold=80");
}

static void test_sample_points(void)
{
    gint32 source = new_fields(), image = gimp_item_get_image(source);
    gimp_image_add_sample_point(image, 80, 80);
    gimp_image_add_sample_point(image, 5, 5); /* beside the layer */
    gimp_image_add_sample_point(image, 480, 30);
    dialog_open("fill", source);
    edit("key %s", key_of("At sample points"));
    assert_fills(source, "fill seeds=50,60;450,10 color=#0000ff");
}

static void test_cancel_after_clicks(void)
{
    gint32 source = new_fields(), image = gimp_item_get_image(source);
    gimp_image_clean_all(image);
    dialog_open("fill", source);
    click_at(50, 60);
    g_assert_cmpint(dialog_close("Escape").status, ==, GIMP_PDB_CANCEL);
    g_assert_true(count_layers(image) == 1 && !gimp_image_is_dirty(image));
}

void add_bucket_tests(void)
{
    g_test_add_func("/gimp/bucket-two-clicks", test_two_clicks);
    g_test_add_func("/gimp/bucket-undo-and-adjust", test_undo_and_adjust);
    g_test_add_func("/gimp/bucket-sample-points", test_sample_points);
    g_test_add_func("/gimp/bucket-cancel", test_cancel_after_clicks);
}
