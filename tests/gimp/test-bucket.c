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
    assert_fills(source, "fill seeds=50,60 color=#0000ff ink=keep fill seeds=300,70 color=#ff8000 "
                         "threshold=80 ink=keep");
}

static void test_undo_and_adjust(void)
{
    gint32 source = new_fields();
    dialog_open("fill", source);
    click_at(200, 60);
    g_assert_true(g_str_has_prefix(edit("key ctrl+z"), "Click or drag in the preview"));
    click_at(50, 60);
    click_at(450, 10);
    click_at(200, 60);
    edit("key %s", key_of("Undo click"));
    click_at(300, 70);
    edit("key %s", key_of("Adjust the last click"));
    xdotool("key %s", key_of("Threshold"));
    type_number("80");
    assert_fills(source, "fill seeds=50,60;450,10 color=#0000ff ink=keep fill seeds=300,70 "
                         "color=#0000ff threshold=80 ink=keep");
}

static void test_sample_points(void)
{
    gint32 source = new_fields(), image = gimp_item_get_image(source);
    gimp_image_add_sample_point(image, 80, 80);
    gimp_image_add_sample_point(image, 5, 5); /* beside the layer */
    gimp_image_add_sample_point(image, 480, 30);
    dialog_open("fill", source);
    edit("key %s", key_of("At sample points"));
    assert_fills(source, "fill seeds=50,60;450,10 color=#0000ff ink=keep");
}

static void test_cancel_after_clicks(void)
{
    gint32 source = new_fields(), image = gimp_item_get_image(source);
    gimp_image_clean_all(image);
    dialog_open("fill", source);
    click_at(50, 60);
    xdotool("key Escape");
    focus_window("^Discard Fills$");
    xdotool("key Escape");
    focus_window(". Warpaint$");
    click_at(200, 60);
    xdotool("key Escape");
    focus_window("^Discard Fills$");
    g_assert_cmpint(dialog_close("alt+d").status, ==, GIMP_PDB_CANCEL);
    g_assert_true(count_layers(image) == 1 && !gimp_image_is_dirty(image));
}

static guint32 shown_at(int x, int y)
{
    WpRect area = last_paint().area;
    g_autoptr(WpImage) shown = screenshot((WpRect){area.x + x, area.y + y, 1, 1});
    return shown->pixels[0] << 16 | shown->pixels[1] << 8 | shown->pixels[2];
}

static void drag(int button, int from_x, int to_x, int y)
{
    WpRect area = last_paint().area;
    edit("mousemove %d %d mousedown %d mousemove %d %d sleep 0.1 mouseup %d", area.x + from_x,
         area.y + y, button, area.x + to_x, area.y + y, button);
}

/* Transparent ink over empty flats over yellow paper. The last of five fields has a gap. */
static gint32 new_page(void)
{
    gint32 image = new_image(500, 300, srgb8(3));
    g_autoptr(WpImage) paper = image_filled(500, 300, srgb8(3), (Color){{1, 1, 0, 1}});
    g_autoptr(WpImage) ink = image_filled(500, 300, srgb8(4), (Color){{0}});
    gimp_item_set_name(add_layer(image, 0, paper, 0, 0), "Paper");
    gint32 flats = add_layer(image, 0, ink, 0, 0);
    gimp_item_set_name(flats, "Flats");
    for (int x = 98; x < 400; x += 100)
        image_fill_box(ink, x, 0, 4, 300, (Color){{0, 0, 0, 1}});
    image_fill_box(ink, 398, 150, 4, 5, (Color){{0}});
    gimp_item_set_name(add_layer(image, 0, ink, 0, 0), "Ink");
    return flats;
}

static void flat_the_first_day(gint32 flats)
{
    gimp_context_set_foreground(&(GimpRGB){1, 0, 0, 1});
    dialog_open("fill", flats);
    g_assert_cmphex(shown_at(50, 50), ==, 0xffff00);
    drag(1, 50, 250, 50);
    g_assert_cmphex(shown_at(150, 250), ==, 0xff0000);
    g_assert_cmphex(shown_at(99, 50), ==, 0x000000);
    g_assert_cmphex(shown_at(350, 50), ==, 0xffff00);
    drag(3, 150, 150, 50);
    edit("key ctrl+z");
    g_assert_cmphex(shown_at(150, 250), ==, 0xff0000);
    edit("key ctrl+y");
    g_assert_cmphex(shown_at(150, 250), ==, 0xffff00);
    g_auto(Answer) answer = dialog_close("alt+o");
    g_assert_cmpint(answer.layer, ==, flats);
}

static gint32 save_and_reopen(gint32 flats)
{
    g_autofree char *path = g_build_filename(gimp_directory(), "page.xcf", NULL);
    gimp_item_set_name(flats, "Colours");
    g_assert_true(
        gimp_file_save(GIMP_RUN_NONINTERACTIVE, gimp_item_get_image(flats), flats, path, path));
    return gimp_file_load(GIMP_RUN_NONINTERACTIVE, path, path);
}

static void test_a_page_in_two_sittings(void)
{
    gint32 flats = new_page();
    flat_the_first_day(flats);
    gint32 image = save_and_reopen(flats);

    gimp_context_set_foreground(&(GimpRGB){0, 0, 1, 1});
    WpRect area = dialog_open("fill", gimp_image_get_layer_by_name(image, "Ink")).area;
    g_assert_cmphex(shown_at(50, 50), ==, 0xff0000);
    click_at(150, 50);
    edit("mousemove %d %d keydown ctrl click 1 keyup ctrl", area.x + 50, area.y + 50);
    click_at(450, 50);
    g_assert_cmphex(shown_at(350, 50), ==, 0xff0000);
    xdotool("key %s key ctrl+a type 7", key_of("Close gaps"));
    edit("key Return");
    g_assert_cmphex(shown_at(350, 50), ==, 0xffff00);
    g_auto(Answer) answer = dialog_close("alt+o");

    g_assert_cmpint(count_layers(image), ==, 3);
    g_autoptr(WpImage) pixels =
        get_pixels(gimp_image_get_layer_by_name(image, "Colours"), srgb8(4));
    for (int x = 0; x < 500; x++)
        g_assert_cmphex(rgba_at(pixels, x, 50), ==,
                        x / 100 == 1   ? 0x0000ffff
                        : x / 100 == 3 ? 0
                                       : 0xff0000ff);
    forget_settings("fill");
}

static void test_a_click_sets_the_focus(void)
{
    g_autoptr(WpImage) photo = image_noise(300, 200, srgb8(3), 1);
    gint32 source = new_image_with(photo);
    gimp_image_select_rectangle(gimp_item_get_image(source), GIMP_CHANNEL_OP_REPLACE, 100, 50, 100,
                                100);
    dialog_open("lens-blur", source);
    xdotool("key %s", key_of("Depth map"));
    edit("key Down");
    click_at(last_paint().area.width / 2, last_paint().area.height / 2);
    assert_as_scripted(dialog_close("alt+o"), source, "lens-blur depth=selection focus=1");
    forget_settings("lens-blur");
}

void add_bucket_tests(void)
{
    g_test_add_func("/gimp/bucket-two-clicks", test_two_clicks);
    g_test_add_func("/gimp/bucket-undo-and-adjust", test_undo_and_adjust);
    g_test_add_func("/gimp/bucket-sample-points", test_sample_points);
    g_test_add_func("/gimp/bucket-cancel", test_cancel_after_clicks);
    g_test_add_func("/gimp/bucket-two-sittings", test_a_page_in_two_sittings);
    g_test_add_func("/gimp/click-sets-the-focus", test_a_click_sets_the_focus);
}
