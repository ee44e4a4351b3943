/* The dialogs, used through the keyboard and the mouse. */
#include <glib/gstdio.h>
#include <locale.h>

#include "driver.h"
#include "tests/support/drawings.h"

enum { WIDTH = 520, HEIGHT = 400 }; /* which shows at 100% */

static gint32 new_scene(void)
{
    g_autoptr(WpImage) paper = paper_new(WIDTH, HEIGHT, 60);
    for (int i = 0; i < 5; i++) {
        draw_stroke(paper, line_through(paper, 120 + 70 * i, 200, 12 + 33 * i), 2, 220);
        image_fill_box(paper, 30 + 90 * i, 30, 3, 3, (Color){{1, 1, 1, 1}});
    }
    add_grain(paper, 3, 1);
    g_autoptr(WpImage) blank = image_filled(WIDTH, HEIGHT, srgb8(3), (Color){{0}});
    gint32 layer = new_image_with(blank);
    put_pixels(layer, paper);
    return layer;
}

/* Mixing a sheet's rounded pixels differs a little between GIMP and the preview. */
static void assert_shown(const WpImage *shown, gint32 image)
{
    gint32 visible = gimp_layer_new_from_visible(image, image, "Visible");
    g_autoptr(WpImage) wanted = get_pixels(visible, srgb8(3));
    gimp_item_delete(visible);
    for (size_t i = 0; i < wp_image_bytes(wanted); i++)
        g_assert_cmpint(abs(shown->pixels[i] - wanted->pixels[i]), <=, 1);
}

static void test_each_dialog(void)
{
    static const struct {
        const char *name, *keys, *number, *recipe;
    } cases[] = {
        {"blur", NULL, "5.5", "blur sigma=5.5"},
        {"box-blur", NULL, "7", "box-blur radius=7"},
        {"convolve", "Tab Tab", "3", "convolve kernel=disc:3"},
        {"deconvolve", "Tab Tab", "1.5", "deconvolve kernel=gaussian:1.5"},
        {"unsharp", NULL, "3.5", "unsharp sigma=3.5"},
        {"median", NULL, "4", "median radius=4"},
        {"selective-blur", NULL, "2.5", "selective-blur sigma=2.5"},
        {"denoise", NULL, "1.5", "denoise strength=1.5"},
        {"sobel", NULL, "2.5", "sobel gain=2.5"},
        {"canny", NULL, "2", "canny sigma=2"},
        {"hough", NULL, "3", "hough max-lines=3"},
        {"stars", NULL, "4", "stars fwhm=4"},
        {"straighten", NULL, "2.5", "straighten angle=2.5"},
        {"background", "Tab Tab", "60", "background size=60"},
        {"run", NULL, "4", "blur sigma=4 sobel gain=2"},
    };
    gint32 source = new_scene();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_message("%s", cases[i].recipe);
        g_assert_cmpstr(dialog_open(cases[i].name, source).what, ==, test_device);
        if (cases[i].keys)
            xdotool("key %s", cases[i].keys);
        type_number(cases[i].number);
        g_assert_cmpint(last_paint().area.width, ==, WIDTH);
        g_autoptr(WpImage) shown = screenshot(last_paint().area);
        Answer answer = dialog_close("alt+o");
        assert_shown(shown, gimp_item_get_image(source));
        assert_as_scripted(answer, source, cases[i].recipe);
        assert_as_scripted(call_with_last_values(cases[i].name, source), source, cases[i].recipe);
        forget_settings(cases[i].name);
    }
}

static void test_cancel_leaves_nothing(void)
{
    gint32 source = new_scene(), image = gimp_item_get_image(source);
    gimp_image_clean_all(image);
    dialog_open("blur", source);
    xdotool("key ctrl+a 9 0 0 Tab"); /* and its render may still be running */
    g_assert_cmpint(dialog_close("Escape").status, ==, GIMP_PDB_CANCEL);
    g_assert_true(count_layers(image) == 1 && !gimp_image_is_dirty(image));
    assert_as_scripted(call_with_last_values("blur", source), source, "blur");
}

static void test_last_values_reset_and_presets(void)
{
    gint32 source = new_scene();
    dialog_open("blur", source);
    type_number("6");
    xdotool("key %s shift+Tab shift+Tab space", key_of("Size")); /* the button before its slider */
    focus_window("Save a Preset");
    xdotool("type '<Soft> \"=\"'");
    xdotool("key Return");
    focus_window(". Warpaint$");
    xdotool("key %s ctrl+a 2", key_of("Size")); /* OK takes what is still being typed */
    assert_as_scripted(dialog_close("alt+o"), source, "blur sigma=2");

    dialog_open("blur", source);
    assert_as_scripted(dialog_close("alt+o"), source, "blur sigma=2");
    dialog_open("blur", source);
    edit("key %s Down", key_of("Presets"));
    assert_as_scripted(dialog_close("alt+o"), source, "blur sigma=6");
    dialog_open("blur", source);
    edit("key alt+r");
    assert_as_scripted(dialog_close("alt+o"), source, "blur");
    forget_settings("blur");
}

static void test_zoom_pan_and_before(void)
{
    gint32 source = new_scene();
    WpRect whole = dialog_open("sobel", source).area;
    xdotool("key %s", key_of("Before"));
    await_paint();
    g_autoptr(WpImage) before = screenshot(whole);
    xdotool("key %s mousemove %d %d click 4 click 4", key_of("After"), whole.x + 260,
            whole.y + 200);
    WpRect zoomed = await_paint().area;
    g_assert_true(zoomed.width == 2 * WIDTH && zoomed.x == whole.x - 260);
    xdotool("mousedown 1 mousemove_relative 20 10 mousemove_relative 20 10 mouseup 1");
    WpRect panned = await_paint().area;
    g_assert_true(panned.x == zoomed.x + 40 && panned.y == zoomed.y + 20);
    g_autoptr(WpImage) shown = screenshot((WpRect){panned.x + 400, panned.y + 300, 200, 200});

    dialog_close("Escape");
    assert_pixels(source, before);
    /* On the preview's device, since the two can round a tie differently. */
    g_autoptr(WpImage) edges = get_pixels(run_recipe(source, "sobel"), srgb8(3));
    for (int at = 0; at < 200 * 200; at++)
        g_assert_cmpint(shown->pixels[3 * at], ==,
                        *wp_image_at(edges, 200 + at % 200 / 2, 150 + at / 200 / 2));
}

static void test_kernel_forms(void)
{
    gint32 source = new_scene();
    g_autoptr(WpImage) dot = image_noise(4, 3, srgb8(3), 1);
    gint32 kernel = add_layer(gimp_item_get_image(source), 0, dot, 0, 0);
    gimp_item_set_name(kernel, "My \"dot\"");
    dialog_open("convolve", source);
    edit("key Up Up");
    assert_as_scripted(dialog_close("alt+o"), source, "convolve kernel=\"layer:My \"\"dot\"\"\"");

    dialog_open("convolve", source);
    g_assert_nonnull(strstr(edit("key Up"), "there is no such file"));
    edit("key Up");
    edit("key Up"); /* the grid takes over the text's weights */
    g_assert_nonnull(strstr(edit("key Tab Tab Tab type x"), "\"?\" is not a number"));
    edit("key ctrl+a type -- -0.5");
    assert_as_scripted(dialog_close("Return"), source, "convolve kernel=-0.5,2,1;2,4,2;1,2,1");
    forget_settings("convolve");
}

static void test_deconvolve_opens_at_full_size_and_offers_blurs(void)
{
    enum { SIDE = 2000 };
    g_autoptr(WpImage) noise = image_noise(SIDE, SIDE, srgb8(1), 1);
    gint32 source = new_image_with(noise);
    g_assert_cmpint(dialog_open("deconvolve", source).area.width, ==, SIDE);
    g_assert_nonnull(strstr(edit("key Up"), "too few stars"));
    edit("key End");
    edit("key Tab Tab ctrl+a 7 Tab");
    assert_as_scripted(dialog_close("alt+o"), source, "deconvolve kernel=motion:7,30");
    forget_settings("deconvolve");
}

static void test_list_as_csv(void)
{
    gint32 source = new_scene();
    g_autofree char *saved = g_build_filename(gimp_directory(), "saved", NULL);
    g_autofree char *scripted = g_strdup_printf("hough target=none report=%s.csv", saved);
    dialog_open("hough", source);
    xdotool("key %s", key_of("Save as CSV…"));
    focus_window("Save the List");
    xdotool("key ctrl+a type '%s'", saved);
    xdotool("sleep 0.3 key Return");
    for (int i = 0; i < 200 && !g_file_test(saved, G_FILE_TEST_EXISTS); i++)
        g_usleep(50000);
    focus_window(". Warpaint$");
    dialog_close("Escape");

    run_recipe(source, scripted);
    g_autofree char *got = NULL, *wanted = NULL;
    g_assert_true(g_file_get_contents(saved, &got, NULL, NULL));
    g_assert_true(g_file_get_contents(strchr(scripted, '/'), &wanted, NULL, NULL));
    g_assert_cmpstr(got, ==, wanted);
}

static void test_recipe_and_its_script(void)
{
    const char *recipe = "hough width=5 blur flatten name=\"a\\b \"\"c\"\"\"";
    gint32 source = new_scene(), image = gimp_item_get_image(source);
    dialog_open("run", source);
    xdotool("key %s type '%s'", key_of("Recipe"), recipe);
    edit("key Return");
    edit("key %s sleep 0.3 key Down Return", key_of("Add a step")); /* the first step of the menu */
    g_autofree char *copied = g_strdup(edit("key alt+s") + strlen("Copied: "));
    Answer answer = dialog_close("alt+o");

    g_autofree char *script =
        g_strdup_printf("(let ((image %d) (drawable %d)) %s)", image, source, copied);
    int count = 0;
    GimpParam *values =
        gimp_run_procedure("plug-in-script-fu-eval", &count, GIMP_PDB_INT32,
                           GIMP_RUN_NONINTERACTIVE, GIMP_PDB_STRING, script, GIMP_PDB_END);
    gimp_destroy_params(values, count);
    gint32 pasted = gimp_image_get_layer_by_name(image, "a\\b \"c\" #1");
    g_assert_cmpint(pasted, >=, 0);
    assert_alike(pasted, answer.layer);
    assert_as_scripted(answer, source, "hough width=5 background blur flatten");
    forget_settings("run");
}

static void test_indexed_image_is_offered_conversion(void)
{
    gint32 source = new_scene(), image = gimp_item_get_image(source);
    gimp_image_convert_indexed(image, GIMP_CONVERT_DITHER_NONE, GIMP_CONVERT_PALETTE_MONO, 0, FALSE,
                               FALSE, "");
    dialog_open("box-blur", source);
    g_assert_nonnull(strstr(edit("key Up"), "hold the result without “Convert to RGB”"));
    edit("key alt+o %s", key_of("Convert to RGB")); /* OK waits for the box to be ticked */
    assert_as_scripted(dialog_close("alt+o"), source, "box-blur radius=4");
    g_assert_cmpint(gimp_image_base_type(image), ==, GIMP_RGB);
    forget_settings("box-blur");
}

static void test_menu_help_and_info(void)
{
    int count = 0;
    GimpParam *values =
        gimp_run_procedure("gimp-plugins-query", &count, GIMP_PDB_STRING, "", GIMP_PDB_END);
    int entries = 0;
    for (int i = 0; i < values[1].data.d_int32; i++)
        entries += g_str_has_prefix(values[2].data.d_stringarray[i], "<Image>/Filters/Warpaint/");
    for (const WpOp *const *op = wp_ops; *op; op++)
        entries -= (*op)->menu_label != NULL;
    g_assert_cmpint(entries, ==, 3); /* a recipe, a batch and the information */
    gimp_destroy_params(values, count);

    dialog_open("stars", new_scene());
    xdotool("key alt+h");
    focus_window("Warpaint Help");
    xdotool("key Escape");
    focus_window(". Warpaint$");
    dialog_close("Escape");

    window_open("info", "Warpaint Devices");
    g_auto(Answer) info = dialog_close("Escape");
    g_assert_true(g_str_has_prefix(info.text, "Warpaint "));
}

static void test_german(void)
{
    if (!g_str_equal(localeconv()->decimal_point, ",")) {
        g_test_skip("There is no German locale");
        return;
    }
    gint32 source = new_scene();
    dialog_open("blur", source);
    type_number("2,5");
    g_assert_cmpstr(edit("key alt+k"), ==,
                    "Kopiert: (plug-in-warpaint-blur RUN-NONINTERACTIVE image drawable 2.5 \"\")");
    Answer answer = dialog_close("alt+o");
    g_autofree char *name = gimp_item_get_name(answer.layer);
    g_assert_cmpstr(name, ==, "Photo – Gaußscher Weichzeichner");
    g_assert_nonnull(strstr(answer.text, "\"sigma\":2.5,"));
    assert_as_scripted(answer, source, "blur sigma=2.5");
    assert_as_scripted(call_with_last_values("blur", source), source, "blur sigma=2.5");

    dialog_open("convolve", source);
    for (int i = 0; i < 5; i++)
        edit("key Up");
    edit("key Tab Tab Tab type 0,25");
    assert_as_scripted(dialog_close("Return"), source, "convolve kernel=0.25,2,1;2,4,2;1,2,1");
}

void add_dialog_tests(void)
{
    g_test_add_func("/gimp/each-dialog", test_each_dialog);
    g_test_add_func("/gimp/cancel-leaves-nothing", test_cancel_leaves_nothing);
    g_test_add_func("/gimp/last-values-reset-and-presets", test_last_values_reset_and_presets);
    g_test_add_func("/gimp/zoom-pan-and-before", test_zoom_pan_and_before);
    g_test_add_func("/gimp/kernel-forms", test_kernel_forms);
    g_test_add_func("/gimp/deconvolve", test_deconvolve_opens_at_full_size_and_offers_blurs);
    g_test_add_func("/gimp/list-as-csv", test_list_as_csv);
    g_test_add_func("/gimp/recipe-and-its-script", test_recipe_and_its_script);
    g_test_add_func("/gimp/indexed-image", test_indexed_image_is_offered_conversion);
    g_test_add_func("/gimp/menu-help-and-info", test_menu_help_and_info);
}

void add_german_tests(void)
{
    g_test_add_func("/gimp/german", test_german);
}
