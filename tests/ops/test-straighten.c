/* Straightening pages and photographs whose tilt is known. */
#include "core/backend/primitives/warp.h"
#include "tests/support/drawings.h"

#define DEGREE (G_PI / 180)

enum { SKEW, CONFIDENCE, ANGLE };

static WpResult *straighten(Device *device, const char *options, const WpImage *image)
{
    g_autofree char *steps = g_strconcat("straighten ", options, NULL);
    return run_input(device, steps, (WpInput){.image = image});
}

static void assert_skew(Device *device, const WpImage *image, double skew, const char *method)
{
    g_autoptr(WpResult) result = straighten(device, "target=none", image);
    const WpFindings *found = result->findings;
    g_test_message("%g: %g by %s at %g", skew, found->numbers[SKEW], found->method,
                   found->numbers[CONFIDENCE]);
    g_assert_cmpfloat_with_epsilon(found->numbers[SKEW], skew, 0.1);
    g_assert_cmpfloat(found->numbers[ANGLE], ==,
                      fabs(found->numbers[SKEW]) < 0.05 ? 0 : -found->numbers[SKEW]);
    g_assert_cmpstr(found->method, ==, method);
    g_assert_cmpuint(found->guides->len, >, 0);
    for (guint i = 0; i < found->guides->len; i++) {
        WpGuide guide = g_array_index(found->guides, WpGuide, i);
        double tilt = atan2(guide.y2 - guide.y1, guide.x2 - guide.x1) / DEGREE;
        g_assert_cmpfloat(fabs(remainder(tilt, 90)), <, g_str_equal(method, "text") ? 0.06 : 1);
    }
}

static void assert_left_alone(Device *device, const char *options, const WpImage *image)
{
    g_autoptr(WpResult) result = straighten(device, options, image);
    g_assert_cmpfloat(result->findings->numbers[ANGLE], ==, 0);
    g_assert_true(result->findings->is_idle);
    assert_same_pixels(result->image, image);
}

static double keys(double distance)
{
    double t = fabs(distance);
    return t < 1 ? (1.5 * t - 2.5) * t * t + 1 : t < 2 ? ((-0.5 * t + 2.5) * t - 4) * t + 2 : 0;
}

/* Premultiplied, and transparent beyond the border. */
static Color turned_pixel(const WpImage *image, double degrees, int x, int y)
{
    double cx = (image->width - 1) / 2.0, cy = (image->height - 1) / 2.0;
    double radius = hypot(x - cx, y - cy), bearing = atan2(y - cy, x - cx) - degrees * DEGREE;
    double u = cx + radius * cos(bearing), v = cy + radius * sin(bearing);
    Color sum = {{0}};
    for (int row = MAX(0, (int)v - 3); row < MIN(image->height, v + 3); row++) {
        for (int column = MAX(0, (int)u - 3); column < MIN(image->width, u + 3); column++) {
            Color color = sample_get(image, column, row);
            for (int c = 0; c < 4; c++)
                sum.v[c] +=
                    keys(column - u) * keys(row - v) * color.v[3] * (c < 3 ? color.v[c] : 1);
        }
    }
    return sum;
}

static void test_matches_reference(Device *device)
{
    static const double angles[] = {0.3, -14, 90, 217};
    static const int sizes[][2] = {{150, 70}, {1, 1}, {3, 90}};
    for (int i = 0; i < 24; i++) {
        const int *size = sizes[i < 16 ? 0 : 1 + i % 2];
        WpFormat format = format_of(i % 3   ? WP_FLOAT
                                    : i % 2 ? WP_U8
                                            : WP_U16,
                                    i % 2, i / 4 % 4 + 1);
        g_autoptr(WpImage) image = image_noise(size[0], size[1], format, i);
        g_autofree char *options = g_strdup_printf("angle=%g corners=transparent", angles[i % 4]);
        g_autoptr(WpResult) result = straighten(device, options, image);
        g_assert_true(result->image->format.has_alpha);
        for (int at = 0; at < size[0] * size[1]; at++) {
            Color wanted = turned_pixel(image, angles[i % 4], at % size[0], at / size[0]);
            Color got = sample_get(result->image, at % size[0], at / size[0]);
            double slack = 2e-4 + sample_rounding(format.component, 1);
            g_assert_cmpfloat_with_epsilon(got.v[3], CLAMP(wanted.v[3], 0, 1), slack);
            for (int c = 0; c < 3 && wanted.v[3] > 0.5; c++) {
                double color = wanted.v[c] / wanted.v[3];
                g_assert_cmpfloat_with_epsilon(
                    got.v[c], format.component == WP_FLOAT ? color : CLAMP(color, 0, 1), slack);
            }
        }
    }
}

/* Grey without alpha is summed in runs, whose length goes by the angle, or else singly. */
static void test_opaque_gray(Device *device)
{
    static const double angles[] = {0.3, -2, 5, -12, 14, 90, 180, 217};
    g_autoptr(WpImage) image = image_noise(150, 131, floats(1), 1);
    for (size_t i = 0; i < G_N_ELEMENTS(angles); i++) {
        g_autofree char *options = g_strdup_printf("angle=%g", angles[i]);
        g_autoptr(WpResult) result = straighten(device, options, image);
        int inside = 0;
        for (int y = 0; y < image->height; y++) {
            for (int x = 0; x < image->width; x++) {
                Color wanted = turned_pixel(image, angles[i], x, y);
                if (fabs(wanted.v[3] - 1) > 1e-9) /* the paper shows */
                    continue;
                g_assert_cmpfloat_with_epsilon(sample_get(result->image, x, y).v[0], wanted.v[0],
                                               2e-4);
                inside++;
            }
        }
        g_assert_cmpint(inside, >, image->width * image->height * 3 / 4);
    }
}

static void frame(WpImage *page, int width, Color color)
{
    for (int side = 0; side < 2; side++) {
        image_fill_box(page, 0, side * (page->height - width), page->width, width, color);
        image_fill_box(page, side * (page->width - width), 0, width, page->height, color);
    }
}

static void test_pages(Device *device)
{
    static const double skews[] = {-15, -6.3, -0.2, 0, 0.7, 12.4};
    for (size_t i = 0; i < G_N_ELEMENTS(skews); i++) {
        g_autoptr(WpImage) page = page_new(700, 900, skews[i]);
        assert_skew(device, page, skews[i], "text");
        image_fill_box(page, 0, 350, 700, 550, (Color){{0.96, 0.96, 0.96, 1}});
        frame(page, 50, (Color){{0.05, 0.05, 0.05, 1}});
        add_grain(page, 4, 1);
        assert_skew(device, page, skews[i], "text");
    }
}

static void test_sideways_page(Device *device)
{
    g_autoptr(WpImage) page = page_new(800, 800, 3);
    g_autoptr(WpImage) sideways = run_steps(device, "straighten angle=90", page);
    assert_skew(device, sideways, 3, "text");
    g_autoptr(WpImage) level = run_steps(device, "straighten", sideways);
    assert_left_alone(device, "", level);
}

static void test_doubt_and_limits(Device *device)
{
    g_autoptr(WpImage) blank = paper_new(600, 800, 240);
    assert_left_alone(device, "", blank);
    draw_stroke(blank, line_through(blank, 300, 400, 97), 2, 190);
    assert_left_alone(device, "", blank);
    draw_stroke(blank, line_through(blank, 200, 400, 4), 2, 190);
    add_specks(blank, 0.001, 1);
    add_grain(blank, 5, 2);
    assert_left_alone(device, "", blank);

    g_autoptr(WpImage) page = page_new(700, 900, 5);
    assert_left_alone(device, "max-angle=4.5", page);
    assert_left_alone(device, "min-angle=5.5", page);
    g_autoptr(WpImage) steep = page_new(700, 900, 31);
    assert_left_alone(device, "", steep);
    assert_steps_fail("straighten min-angle=3 max-angle=2", page, "min-angle must not*");

    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        g_autoptr(WpImage) noise = image_noise(90, 70, format_of(component, WP_PERCEPTUAL, 4), 1);
        assert_left_alone(device, "angle=0 space=linear", noise);
    }
}

/* Uprights that meet `height` above the centre, and courses that recede to the right. */
static WpImage *facade_new(double roll, double height)
{
    WpImage *wall = paper_new(900, 600, 200);
    double c = cos(roll * DEGREE), s = sin(roll * DEGREE);
    for (int i = 0; i < 12; i++) {
        double place = 125 * (i % 6 - 2.5), lean = 1 - 250 / height;
        double ends[][2] = {{place * lean, -250},
                            {place * (2 - lean), 250},
                            {-380, place * 0.7},
                            {380, 60 + place * 0.5}};
        const double *from = ends[i / 6 * 2], *to = ends[i / 6 * 2 + 1];
        draw_stroke(wall,
                    line_between(449.5 + c * from[0] - s * from[1],
                                 299.5 + s * from[0] + c * from[1], 449.5 + c * to[0] - s * to[1],
                                 299.5 + s * to[0] + c * to[1]),
                    3, 40);
    }
    return wall;
}

static void test_uprights(Device *device)
{
    g_autoptr(WpImage) level = facade_new(0, INFINITY), rolled = facade_new(-4, INFINITY);
    assert_left_alone(device, "min-angle=0.1 upright=yes", level);
    assert_skew(device, rolled, -4, "uprights");

    g_autoptr(WpImage) leaning = facade_new(3, 1800);
    g_autoptr(WpImage) righted = run_steps(device, "straighten upright=yes", leaning);
    g_autoptr(GArray) lines =
        find_lines(device, "hough angle-min=160 angle-max=20 min-votes=300", righted);
    g_assert_cmpuint(count_lines(lines), ==, 6);
    for (guint i = 0; i < count_lines(lines); i++)
        g_assert_cmpfloat(fabs(remainder(line_at(lines, i).theta, 180)), <, 0.15);
}

/* So strong that the far side's tiles show several times their area of the source. */
static void test_strong_perspective(Device *device)
{
    g_autoptr(WpImage) ramp = image_filled(300, 300, floats(1), (Color){{0}});
    for (int i = 0; i < 300 * 300; i++)
        ((float *)ramp->pixels)[i] = (float)i / 300;
    WpBackend *backend = backend_of(device);
    g_auto(WpBuffer) src = wp_buffer_from_host(backend, wp_image_view(ramp));
    g_auto(WpBuffer) dst = wp_buffer_new_floats(backend, 70, 70);
    wp_warp(backend, &src.view, &dst.view,
            (WpWarp){.to_source = {{{3, 0, 5}, {0, 3, 5}, {0, -0.003, 1}}}});
    float got[70][70];
    wp_backend_read(backend, &dst.view, got);
    g_assert_true(wp_backend_finish(backend, NULL));
    for (int y = 0; y < 70; y++)
        for (int x = 0; x < 70; x++)
            g_assert_cmpfloat_with_epsilon(
                got[y][x], (3 * y + 5 + (3 * x + 5) / 300.0) / (1 - 0.003 * y), 1e-3);
}

static void test_horizon(Device *device)
{
    g_autoptr(WpImage) sea = paper_new(2000, 700, 190);
    draw_stroke(sea, line_between(-500, 700, 2500, 700 + 3000 * tan(2.5 * DEGREE)), 900, 110);
    add_grain(sea, 4, 1);
    assert_skew(device, sea, 2.5, "horizon");
}

static void test_corners(Device *device)
{
    const Color cream = {{0.8, 0.6, 0.4, 1}}, dark = {{0, 0, 0, 1}};
    g_autoptr(WpImage) page = image_filled(300, 200, srgb8(3), cream);
    frame(page, 12, dark);
    image_fill_box(page, 60, 60, 100, 60, (Color){{0.2, 0.2, 0.2, 1}});
    g_autoptr(WpImage) turned = run_steps(device, "straighten angle=15", page);
    for (int c = 0; c < 3; c++)
        g_assert_cmpfloat_with_epsilon(sample_get(turned, 0, 0).v[c], cream.v[c], 1e-9);

    /* The least zoom brings the corners onto the outermost pixels. */
    g_autoptr(WpImage) rimmed = image_filled(300, 200, srgb8(3), cream);
    frame(rimmed, 2, dark);
    g_autoptr(WpImage) zoomed = run_steps(device, "straighten angle=15 corners=zoom", rimmed);
    g_assert_cmpfloat(sample_get(zoomed, 299, 0).v[0], <, 0.1);
    g_assert_cmpfloat_with_epsilon(sample_get(zoomed, 292, 7).v[0], cream.v[0], 1e-9);

    g_autoptr(WpImage) selection = image_filled(300, 200, srgb8(1), (Color){{0}});
    image_fill_box(selection, 0, 0, 100, 200, (Color){{1}});
    g_autoptr(WpResult) part = run_input(device, "straighten angle=15 corners=transparent",
                                         (WpInput){.image = page, .selection = selection});
    g_assert_cmpfloat(sample_get(part->image, 0, 0).v[3], ==, 0);
    g_assert_cmpfloat(sample_get(part->image, 299, 0).v[3], ==, 1);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("matches-reference", test_matches_reference);
    add_test_on_each_device("opaque-gray", test_opaque_gray);
    add_slow_test("pages", test_pages);
    add_test_on_each_device("sideways", test_sideways_page);
    add_slow_test("doubt-and-limits", test_doubt_and_limits);
    add_slow_test("uprights", test_uprights);
    add_test_on_each_device("strong-perspective", test_strong_perspective);
    add_slow_test("horizon", test_horizon);
    add_test_on_each_device("corners", test_corners);
    return g_test_run();
}
