/* The tilt that hough reports for pages. */
#include "tests/support/drawings.h"
#include "tests/support/mazes.h"

static double skew_of(Device *device, const char *steps, const WpImage *page)
{
    g_autofree char *reporting = g_strconcat(steps, " target=none", NULL);
    g_autoptr(WpResult) result = run_input(device, reporting, (WpInput){.image = page});
    return last_found(result)->numbers[0];
}

static void test_dense_text(Device *device)
{
    static const double skews[] = {0, 0.3, -0.3, 0.1, -1.13, 12.4, -44};
    for (size_t i = 0; i < G_N_ELEMENTS(skews); i++) {
        g_autoptr(WpImage) page = page_new(700, 560, skews[i]);
        g_assert_cmpfloat_with_epsilon(skew_of(device, "hough", page), skews[i], 0.05);
        add_grain(page, 10, i);
        g_assert_cmpfloat_with_epsilon(skew_of(device, "hough", page), skews[i], 0.05);
    }
}

static void test_blank_page(Device *device)
{
    g_autoptr(WpImage) page = paper_new(700, 560, 240);
    g_assert_cmpfloat(skew_of(device, "hough", page), ==, 0);
    add_grain(page, 4, 1);
    g_assert_cmpfloat(skew_of(device, "hough", page), ==, 0);
}

static void test_what_is_shown_does_not_matter(Device *device)
{
    g_autoptr(WpImage) page = page_new(700, 560, 2);
    double skew = skew_of(device, "hough", page);
    g_assert_cmpfloat(skew_of(device, "hough max-lines=1", page), ==, skew);
    g_assert_cmpfloat(skew_of(device, "hough show=segments", page), ==, skew);
}

/* Clockwise and bilinear, on white. */
static WpImage *turn(const WpImage *rgba, double degrees)
{
    WpImage *turned = paper_new(rgba->width, rgba->height, 255);
    double c = cos(degrees * G_PI / 180), s = sin(degrees * G_PI / 180);
    for (int y = 0; y < rgba->height; y++) {
        for (int x = 0; x < rgba->width; x++) {
            double dx = x - rgba->width / 2.0, dy = y - rgba->height / 2.0;
            double u = dx * c + dy * s + rgba->width / 2.0,
                   v = dy * c - dx * s + rgba->height / 2.0;
            if (u < 0 || v < 0 || u >= rgba->width - 1 || v >= rgba->height - 1)
                continue;
            const guint8 *up = wp_image_at(rgba, (int)u, (int)v), *down = up + 4 * rgba->width;
            u -= (int)u, v -= (int)v;
            double above = up[0] + u * (up[4] - up[0]), below = down[0] + u * (down[4] - down[0]);
            *wp_image_at(turned, x, y) = (guint8)(above + v * (below - above) + 0.5);
        }
    }
    return turned;
}

/* The skews are those that the tests of the deskew project expect, in whole degrees. */
static void test_real_pages(Device *device)
{
    static const double skews[] = {-1, -2, -6, 7}, turns[] = {3.3, -0.45, 1.4, -11};
    for (size_t i = 0; i < G_N_ELEMENTS(skews); i++) {
        g_autofree char *name = g_strdup_printf("pages/deskew-%zu.png", i + 1);
        g_autofree char *path = find_real_file(name);
        if (!path)
            return;
        g_autoptr(WpImage) page = read_png(path);
        double skew = skew_of(device, "hough", page);
        g_assert_cmpfloat_with_epsilon(skew, skews[i], 1);
        for (size_t k = 0; k < (i == 0 ? 1 : G_N_ELEMENTS(turns)); k++) { /* the first has 26 MP */
            g_autoptr(WpImage) turned = turn(page, turns[k]);
            double moved = skew_of(device, "hough", turned) - skew;
            g_test_message("%s: %.3f, and %.3f after a turn of %g", name, skew, moved, turns[k]);
            g_assert_cmpfloat_with_epsilon(moved, turns[k], 0.1);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("dense-text", test_dense_text);
    add_test_on_each_device("blank-page", test_blank_page);
    add_test_on_each_device("what-is-shown-does-not-matter", test_what_is_shown_does_not_matter);
    add_test_on_each_device("real-pages", test_real_pages);
    return g_test_run();
}
