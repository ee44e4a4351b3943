/* Flats by clicks and by numbers: what is a gap, who gets a line, and which colours may touch. */
#include "tests/support/drawings.h"

static const Color white = {{1, 1, 1, 1}}, black = {{0, 0, 0, 1}};

static double count_regions(Device *device, const WpImage *image, const char *options)
{
    g_autofree char *steps = g_strconcat("fill regions=all x=1 y=1 ", options, NULL);
    g_autoptr(WpResult) result = run_input(device, steps, (WpInput){.image = image});
    return result->findings->numbers[1];
}

/* Hollow and solid windows, rings, and two rooms with a narrow passage in a closed outline. */
static void test_what_has_no_gap_stays_whole(Device *device)
{
    g_autoptr(WpImage) image = paper_new(420, 420, 255);
    for (int i = 0; i < 48; i++) {
        image_fill_box(image, 16 + i % 8 * 32, 20 + i / 8 * 44, 15, 23, black);
        if (i < 24)
            image_fill_box(image, 18 + i % 8 * 32, 22 + i / 8 * 44, 11, 19, white);
    }
    for (int at = 0; at < 120 * 280; at++)
        if (fabs(hypot(at % 120 % 40 - 19.5, at / 120 % 40 - 19.5) - 15) < 1.2)
            sample_set(image, 290 + at % 120, at / 120, black);
    for (int inset = 0; inset <= 3; inset += 3) {
        Color color = inset ? white : black;
        image_fill_box(image, 20 + inset, 310 + inset, 90 - 2 * inset, 90 - 2 * inset, color);
        image_fill_box(image, 200 + inset, 310 + inset, 90 - 2 * inset, 90 - 2 * inset, color);
        image_fill_box(image, 100, 350 + inset, 110, 12 - 2 * inset, color);
    }
    g_assert_cmpfloat(count_regions(device, image, ""), ==, 1 + 24 + 21 + 1);
    for (int gap = 5; gap < 200; gap *= 2) {
        g_autofree char *option = g_strdup_printf("close-gaps=%d", gap);
        g_assert_cmpfloat(count_regions(device, image, option), ==, 1 + 24 + 21 + 1);
    }
}

/* A ring whose line is broken, ends beside its own start, or is dotted for a while. */
static WpImage *ring(double width, int kind, double turn)
{
    WpImage *image = paper_new(300, 300, 255);
    for (int at = 0; at < 300 * 300; at++) {
        int row = at / 300;
        double x = at % 300 - 150, y = row - 150, radius = hypot(x, y);
        double along = 100 * remainder(atan2(y, x) - turn, 2 * G_PI);
        double step = (width + 5) * (0.5 - fmod(along + 200 * G_PI, 200 * G_PI) / (200 * G_PI));
        bool is_ink = fabs(radius - 100) < width / 2 &&
                      (kind == 0 ? fabs(along) > 3 : fabs(along) > 30 || fmod(along + 30, 9) < 4);
        if (kind == 1)
            is_ink = fabs(radius - 100 - step) < width / 2 ||
                     (along > 0 && along < 60 && fabs(radius - 100 - step + width + 5) < width / 2);
        if (is_ink)
            sample_set(image, at % 300, at / 300, black);
    }
    return image;
}

static void test_gaps_close_at_any_end(Device *device)
{
    static const double widths[] = {1.6, 3, 8, 22};
    for (int i = 0; i < 60; i++) {
        g_autoptr(WpImage) image = ring(widths[i % 4], i % 3, i * 0.37);
        g_test_message("ring %d", i);
        g_assert_cmpfloat(count_regions(device, image, ""), ==, 1);
        g_autoptr(WpImage) sheet = run_steps(device, "fill x=150 y=150 close-gaps=9", image);
        g_assert_cmpfloat(sample_get(sheet, 0, 0).v[3], ==, 0);
        g_assert_cmpfloat(sample_get(sheet, 150, 100).v[3], ==, 1);
    }
}

static void test_flats_meet_in_the_middle(Device *device)
{
    g_autoptr(WpImage) image = image_filled(400, 300, srgb8(4), (Color){{0}});
    image_fill_box(image, 196, 0, 8, 200, black);
    image_fill_box(image, 0, 200, 400, 7, black);
    static const char *const clicks[] = {"fill x=9 y=9 grow=9 color=#ff0000",
                                         "fill x=390 y=9 grow=9 color=#0000ff",
                                         "fill x=9 y=290 grow=9 color=#00ff00"};
    for (guint count = 2; count <= 3; count++) {
        g_autoptr(WpImage) first = NULL;
        for (guint start = 0; start < count; start++) {
            g_autofree char *steps = g_strjoin(" ", clicks[start], clicks[(start + 1) % count],
                                               count == 3 ? clicks[(start + 2) % 3] : NULL, NULL);
            WpImage *sheet = run_steps(device, steps, image);
            first = first ? first : sheet;
            assert_same_pixels(sheet, first);
            if (sheet != first)
                wp_image_free(sheet);
        }
        g_assert_cmphex(rgba_at(first, 199, 50), ==, 0xff0000ff);
        g_assert_cmphex(rgba_at(first, 200, 50), ==, 0x0000ffff);
        g_assert_cmphex(rgba_at(first, 50, 206), ==, count == 3 ? 0x00ff00ff : 0xff0000ff);
    }
}

static WpImage *scribble(int channels, int strokes)
{
    WpImage *image = image_filled(1100, 900, srgb8(channels), white);
    g_autoptr(GRand) random = g_rand_new_with_seed(strokes);
    for (size_t i = 0; i < wp_image_bytes(image); i++)
        image->pixels[i] -= g_rand_int_range(random, 0, 12);
    for (int i = 0; i < strokes; i++) {
        int level = g_rand_int_range(random, 0, 6) ? 0 : 232,
            width = g_rand_int_range(random, 1, 6);
        image_fill_box(image, g_rand_int_range(random, 0, 1020), g_rand_int_range(random, 0, 820),
                       i % 2 ? 80 : width, i % 2 ? width : 80,
                       (Color){{level / 255.0, level / 255.0, level / 255.0, 1}});
    }
    return image;
}

static void test_touching_regions_differ(Device *device)
{
    for (int channels = 1; channels <= 3; channels += 2) {
        g_autoptr(WpImage) image = image_filled(900, 600, srgb8(channels), white);
        for (int at = 0; at < 900 * 600; at++) /* bricks, and below them boxes on one ground */
            if (at < 900 * 300 ? at / 900 % 10 == 0 || (at % 900 + at / 9000 * 7) % 20 == 0
                               : MAX(abs(at % 900 % 15 - 7), abs(at / 900 % 15 - 7)) == 4)
                sample_set(image, at % 900, at / 900, black);
        g_autoptr(WpImage) sheet = run_steps(device, "fill regions=all grow=2", image);
        int borders = 0;
        for (int at = 0; at < 899 * 599 * 3; at++) {
            int x = at / 3 % 899, y = at / 3 / 899;
            Color a = sample_get(sheet, x, y),
                  b = sample_get(sheet, x + (at % 3 != 1), y + (at % 3 != 0));
            double most =
                fmax(fabs(a.v[0] - b.v[0]), fmax(fabs(a.v[1] - b.v[1]), fabs(a.v[2] - b.v[2])));
            g_assert_true(most == 0 || most > 15.5 / 255);
            borders += most > 0;
        }
        /* Two that had the very same colour would make these fewer. */
        for (int x = 7; x < 900; x += 15)
            for (int y = 322; y < 600; y += 15)
                g_assert_cmpint(
                    memcmp(wp_image_at(sheet, x, y), wp_image_at(sheet, 0, 599), channels), !=, 0);
        g_assert_cmpint(borders, >, 100000);
    }
}

static void test_small_regions_join(Device *device)
{
    g_autoptr(WpImage) image = paper_new(300, 200, 255);
    image_fill_box(image, 50, 40, 200, 120, black);
    image_fill_box(image, 55, 45, 190, 110, white);
    for (int i = 60; i <= 120; i += 6) { /* hatching in its left end */
        image_fill_box(image, i, 45, 1, 110, black);
        image_fill_box(image, 55, 2 * i - 80, 65, 1, black);
    }
    g_assert_cmpfloat(count_regions(device, image, ""), >, 100);
    g_assert_cmpfloat(count_regions(device, image, "min-region=100"), ==, 2);
    g_assert_cmpfloat(count_regions(device, image, "min-region=13640"), ==, 2);
    g_assert_cmpfloat(count_regions(device, image, "min-region=13641"), ==, 1);
    static const char *const recipes[] = {"fill x=200 y=100 min-region=100",
                                          "fill x=63 y=58 min-region=100"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpImage) sheet = run_steps(device, recipes[i], image);
        for (int at = 0; at < 300 * 200; at++)
            g_assert_cmpint(sample_get(sheet, at % 300, at / 300).v[3] > 0, ==,
                            image->pixels[at] && wp_rect_holds((WpRect){55, 45, 190, 110},
                                                               (WpRect){at % 300, at / 300, 1, 1}));
    }
}

static void test_ink_shows_through(Device *device)
{
    g_autoptr(WpImage) image = image_filled(60, 20, srgb8(3), (Color){{0.8, 0.8, 0.8, 1}});
    sample_set(image, 5, 5, (Color){{0.77, 0.78, 0.77, 1}});
    sample_set(image, 20, 5, black);
    sample_set(image, 30, 5, (Color){{0.7, 0, 0, 1}});
    sample_set(image, 40, 5, (Color){{94.5 / 255, 94.5 / 255, 94.5 / 255, 1}});
    static const char *const recipes[] = {
        "fill x=0 y=0 grow=2 color=#40c080 ink=keep",
        "fill x=0 y=0 color=#ffffff fill x=0 y=0 grow=2 color=#40c080 ink=keep"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpImage) sheet = run_steps(device, recipes[i], image);
        g_assert_cmphex(rgba_at(sheet, 5, 5), ==, 0x40c080ff);
        g_assert_cmphex(rgba_at(sheet, 20, 5), ==, 0x000000ff);
        g_assert_cmphex(rgba_at(sheet, 30, 5), ==,
                        (guint32)*wp_image_at(image, 30, 5) << 24 | 0xff);
        g_assert_cmpfloat_with_epsilon(sample_get(sheet, 40, 5).v[1], 0x60 / 255.0, 1.1 / 255);
    }
}

static void test_a_drag_passes_over_lines(Device *device)
{
    g_autoptr(WpImage) image = paper_new(900, 500, 255);
    for (int x = 99; x < 900; x += 100)
        image_fill_box(image, x, 0, 1, 500, black);
    g_autoptr(WpResult) result =
        run_input(device, "fill seeds=5,5;99,5;150,5;151,5;199,9;700,400 match=first",
                  (WpInput){.image = image});
    g_assert_cmpfloat(result->findings->numbers[0], ==, 3 * 99 * 500);
}

/* The CPU floods windows around the seeds, and a GPU the whole page. */
static void test_windows_give_what_the_page_gives(Device *device)
{
    static const char *const options[] = {"", "close-gaps=4", "close-gaps=11 grow=3",
                                          "close-gaps=7 diagonal=yes grow=9 ink=keep"};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autoptr(WpImage) image = scribble(3, 1500 + 400 * (int)i);
        g_autoptr(GString) steps = g_string_new(NULL);
        for (int click = 0; click < 24; click++) {
            if (click % 4 == 0)
                g_string_append_printf(steps, " fill %s color=#%06x seeds=", options[i],
                                       click * 600000);
            int x = g_rand_int_range(random, 0, 1100), y = g_rand_int_range(random, 0, 900);
            while (*wp_image_at(image, x, y) < 240)
                x = (x + 1) % 1100;
            g_string_append_printf(steps, "%d,%d;", x, y);
        }
        g_autoptr(WpResult) wanted = run_input(device, steps->str, (WpInput){.image = image});
        g_autoptr(WpResult) got = run_plainly(steps->str, (WpInput){.image = image});
        for (guint k = 0; k < got->recipe->steps->len; k++)
            g_assert_cmpfloat(got->findings[k].numbers[0], ==, wanted->findings[k].numbers[0]);
        for (size_t at = 0; at < wp_image_bytes(got->image); at++)
            g_assert_cmpint(abs(got->image->pixels[at] - wanted->image->pixels[at]), <=, 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("no-gap", test_what_has_no_gap_stays_whole);
    add_slow_test("any-end", test_gaps_close_at_any_end);
    add_test_on_each_device("middle", test_flats_meet_in_the_middle);
    add_slow_test("touching", test_touching_regions_differ);
    add_test_on_each_device("small-regions", test_small_regions_join);
    add_test_on_each_device("ink", test_ink_shows_through);
    add_test_on_each_device("drag", test_a_drag_passes_over_lines);
    add_test_on_each_gpu("windows", test_windows_give_what_the_page_gives);
    return g_test_run();
}
