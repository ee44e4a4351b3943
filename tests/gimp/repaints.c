/* The benchmark of the dialogs: from a step of the first slider to the pixels on the screen. */
#include "calls.h"
#include "driver.h"
#include "tests/support/fields.h"

enum { STEPS = 9, STARS = 3000 };

static gint32 new_sky(void)
{
    g_auto(Field) field = field_new(WIDTH, HEIGHT, 0.1, 0.005, 1);
    for (int i = 0; i < STARS; i++)
        field_add(&field, g_rand_double(field.random) * WIDTH, g_rand_double(field.random) * HEIGHT,
                  3, 10 + i % 200);
    return new_image_with(field.image);
}

static void time_dialog(const char *name, gint32 source)
{
    dialog_open(name, source);
    if (g_str_equal(name, "convolve") || g_str_equal(name, "deconvolve"))
        xdotool("key Tab Tab");
    bool is_fill = g_str_equal(name, "fill");
    if (is_fill) {
        click_at(10, 10);
        edit("key %s %s", key_of("Adjust the last click"), key_of("Threshold"));
    }
    double times[STEPS], worst = 0;
    for (int i = 0; i < STEPS; i++) {
        edit("key Up");
        g_assert_cmpstr(last_paint().what, ==, test_device);
        worst = MAX(worst, times[i] = last_paint().microseconds / 1000.0);
    }
    if (is_fill) {
        xdotool("key Escape");
        focus_window("^Discard Fills$");
    }
    dialog_close(is_fill ? "alt+d" : "Escape");
    g_test_message("| %-8s | %-6s | %7.1f | %7.1f |", name, test_device, median(times, STEPS),
                   worst);
}

void time_repaints(void)
{
    static const char *const names[] = {
        "blur", "box-blur",   "convolve", "sobel",  "canny",          "hough",  "fill",
        "run",  "deconvolve", "unsharp",  "median", "selective-blur", "denoise"};
    g_test_message("| Dialog   | Device |  Median | Slowest |");
    g_test_message("|----------|--------|--------:|--------:|");
    g_autoptr(WpImage) photo = tile_photograph(WIDTH, HEIGHT);
    gint32 photograph = new_image_with(photo);
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        time_dialog(names[i], photograph);
    time_dialog("stars", new_sky());
}
