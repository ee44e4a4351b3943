/* What the dialogs offer and remember, and the Batch dialog. */
#include <glib/gstdio.h>

#include "driver.h"

static gint32 new_noise(void)
{
    g_autoptr(WpImage) noise = image_noise(200, 150, srgb8(3), 1);
    return new_image_with(noise);
}

static void test_stock_preset(void)
{
    gint32 source = new_noise();
    dialog_open("median", source);
    edit("key %s Down", key_of("Presets"));
    assert_as_scripted(dialog_close("alt+o"), source, "median radius=1 shape=square");
    forget_settings("median");
}

static void test_chain(void)
{
    gint32 source = new_noise();
    dialog_open("blur", source);
    edit("key %s ctrl+a 7 Tab", key_of("Vertical size"));
    assert_as_scripted(dialog_close("alt+o"), source, "blur sigma=7");

    dialog_open("blur", source);
    edit("key %s Tab space", key_of("Vertical size"));
    edit("key %s ctrl+a 2 Tab", key_of("Size"));
    assert_as_scripted(dialog_close("alt+o"), source, "blur sigma=2 sigma-y=7");
    forget_settings("blur");
}

/* A key reaches only what is on show. */
static void test_window_is_remembered(void)
{
    g_autoptr(WpImage) clear =
        image_filled(2000, 2000, (WpFormat){WP_U8, WP_PERCEPTUAL, 3, true}, (Color){{0}});
    gint32 source = new_image_with(clear);
    WpRect usual = dialog_open("blur", source).area;
    edit("key %s Down", key_of("Border"));
    xdotool("key %s %s", key_of("More options"), key_of("White backdrop"));
    xdotool("getwindowfocus windowsize 1000 500 sleep 0.5");
    dialog_close("alt+o");

    WpRect smaller = dialog_open("blur", source).area;
    g_assert_cmpint(smaller.height, ==, usual.height - 160);
    g_autoptr(WpImage) shown = screenshot((WpRect){smaller.x + 2, smaller.y + 2, 40, 40});
    for (size_t i = 0; i < wp_image_bytes(shown); i++)
        g_assert_cmpint(shown->pixels[i], ==, 255);
    xdotool("key %s Down", key_of("Work in")); /* which is folded away */
    edit("key %s Down", key_of("Border"));     /* which is not, since it was changed */
    Answer answer = dialog_close("alt+o");
    g_assert_nonnull(strstr(answer.text, "\"edge\":\"wrap\",\"space\":\"linear\""));
    forget_settings("blur");
}

static void test_muted_step(void)
{
    gint32 source = new_noise();
    dialog_open("run", source);
    edit("key %s Tab space", key_of("Recipe"));
    assert_as_scripted(dialog_close("alt+o"), source, "sobel gain=2");
    assert_as_scripted(call_with_last_values("run", source), source, "sobel gain=2");

    dialog_open("run", source);
    edit("key %s Tab space", key_of("Recipe"));
    assert_as_scripted(dialog_close("alt+o"), source, "blur sigma=1.5 sobel gain=2");
    forget_settings("run");
}

static void write_file(const char *folder, const char *name, const char *text)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_mkdir_with_parents(folder, 0755);
    g_assert_true(g_file_set_contents(path, text, -1, NULL));
}

static void test_batch(void)
{
    g_autofree char *in = g_build_filename(gimp_directory(), "in", NULL),
                    *out = g_build_filename(gimp_directory(), "out", NULL),
                    *settings = g_build_filename(gimp_directory(), "warpaint", NULL),
                    *good = g_build_filename(in, "a <b>.png", NULL),
                    *result = g_build_filename(out, "a <b>.xcf", NULL),
                    *state = g_strdup_printf("[Window]\nversion=1\nfolder=file://%s\n", out);
    gint32 source = new_noise();
    write_file(in, "bad.png", "no picture");
    write_file(in, "notes.txt", "nor this");
    write_file(out, "old.txt", "");
    write_file(settings, "batch.ini", state);
    gimp_file_save(GIMP_RUN_NONINTERACTIVE, gimp_item_get_image(source), source, good, good);

    window_open("batch", ". Warpaint$");
    xdotool("key %s", key_of("Add a Folder…"));
    focus_window("Add a Folder");
    xdotool("key slash sleep 0.5 key ctrl+a type '%s'", in);
    xdotool("sleep 0.5 key alt+a sleep 1");
    focus_window(". Warpaint$");
    xdotool("key %s Down %s End", key_of("Presets"), key_of("Format"));
    g_assert_cmpstr(edit("key alt+s"), ==, "Files: 2 of 2. Failed: 1");
    g_auto(Answer) answer = dialog_close("Escape");
    g_assert_true(
        g_pattern_match_simple("*/bad.png\",\"output\":null,\"error\":\"?*", answer.text));

    gint32 image = gimp_file_load(GIMP_RUN_NONINTERACTIVE, result, result);
    int count = 0;
    g_autofree gint32 *layers = gimp_image_get_layers(image, &count);
    g_assert_cmpint(count, ==, 2);
    assert_alike(layers[1], source);
    assert_alike(layers[0], run_recipe(source, "blur sigma=10"));
    forget_settings("batch");
}

void add_comfort_tests(void)
{
    g_test_add_func("/gimp/stock-preset", test_stock_preset);
    g_test_add_func("/gimp/chain", test_chain);
    g_test_add_func("/gimp/window-is-remembered", test_window_is_remembered);
    g_test_add_func("/gimp/muted-step", test_muted_step);
    g_test_add_func("/gimp/batch-dialog", test_batch);
}
