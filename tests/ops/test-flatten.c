/* What drawing steps draw, how it mixes with filters and selections, and their lists in reports. */
#include <json-glib/json-glib.h>

#include "core/report/report.h"
#include "tests/support/devices.h"
#include "tests/support/fields.h"

/* One star, with a ring of radius 6 around it. */
enum { WIDTH = 64, HEIGHT = 48, X = 30, Y = 20, RING = 6 };

static WpImage *one_star(WpFormat format)
{
    WpImage *image = image_noise(WIDTH, HEIGHT, format, 0);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double value = 0.1 + 0.5 * exp(-pow(hypot(x - X, y - Y) / 1.274, 2) / 2);
            sample_set(image, x, y, (Color){{value, value, value, 1}});
        }
    }
    return image;
}

static void assert_color(const WpImage *image, int x, int y, Color wanted)
{
    for (int c = 0; c < 4; c++)
        g_assert_cmpfloat_with_epsilon(sample_get(image, x, y).v[c], wanted.v[c], 0.02);
}

static void test_sheet_holds_only_the_marks(Device *device)
{
    g_autoptr(WpImage) image = one_star(srgb8(3));
    g_autoptr(WpImage) sheet = run_steps(device, "stars color=#3366ff80", image);
    g_assert_true(sheet->format.has_alpha);
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = 0; x < WIDTH; x++) {
            double off_ring = fabs(hypot(x - X, y - Y) - RING);
            if (off_ring < 0.01)
                assert_color(sheet, x, y, (Color){{0.2, 0.4, 1, 0.5}});
            else if (off_ring > 1.4)
                assert_color(sheet, x, y, (Color){{0}});
        }
    }
}

static void test_grey_sheet_takes_the_luminance(Device *device)
{
    g_autoptr(WpImage) image = one_star(format_of(WP_U16, WP_LINEAR, 1));
    g_autoptr(WpImage) sheet = run_steps(device, "stars", image);
    assert_color(sheet, X + RING, Y, (Color){{0.2225, 0.2225, 0.2225, 1}});
    g_autoptr(WpResult) in_color =
        run_input(device, "stars", (WpInput){.image = image, .sheet = srgb8(4)});
    assert_color(in_color->image, X + RING, Y, (Color){{1, 0, 0, 1}});
}

static void test_response(Device *device)
{
    g_autoptr(WpImage) image = one_star(srgb8(3));
    g_autoptr(WpImage) sheet = run_steps(device, "stars show=response", image);
    assert_color(sheet, X, Y, (Color){{0.5, 0.5, 0.5, 1}});
    assert_color(sheet, 2, 2, (Color){{0, 0, 0, 1}});
}

static void test_steps_share_a_sheet_and_filters_take_it(Device *device)
{
    g_autoptr(WpImage) image = one_star(srgb8(3));
    g_autoptr(WpImage) both =
        run_steps(device, "blur sigma=0.5 stars stars fwhm=5 color=#00ff00", image);
    assert_color(both, X + RING, Y, (Color){{1, 0, 0, 1}});
    assert_color(both, X + 10, Y, (Color){{0, 1, 0, 1}});

    g_autoptr(WpImage) plain = one_star(format_of(WP_FLOAT, WP_LINEAR, 3));
    g_autoptr(WpImage) marks = run_steps(device, "stars", plain);
    g_autoptr(WpImage) glow = run_steps(device, "stars blur sigma=2", plain);
    assert_matches_reference((Problem){marks, NULL, "blur sigma=2"}, glow);
}

static void test_selection_masks_the_sheet(Device *device)
{
    g_autoptr(WpImage) image = one_star(srgb8(3));
    g_autoptr(WpImage) selection =
        image_filled(WIDTH, HEIGHT, format_of(WP_U8, WP_LINEAR, 1), (Color){{0}});
    image_fill_box(selection, X - 2, Y - 2, 12, 5, (Color){{0.4}});
    g_autoptr(WpResult) result =
        run_input(device, "stars", (WpInput){.image = image, .selection = selection});
    assert_color(result->image, X + RING, Y, (Color){{1, 0, 0, 0.4}});
    assert_color(result->image, X - RING, Y, (Color){{0}});
}

static void test_replace_touches_only_the_marks(Device *device)
{
    g_autoptr(WpImage) image = one_star(format_of(WP_DOUBLE, WP_PERCEPTUAL, 3));
    g_autoptr(WpImage) result = run_steps(device, "blur sigma=0.5 stars target=replace", image);
    g_assert_false(result->format.has_alpha);
    assert_color(result, X, Y - RING, (Color){{1, 0, 0, 1}});
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++)
            if (fabs(hypot(x - X, y - Y) - RING) > 1.4)
                g_assert_cmpmem(wp_image_at(result, x, y), 24, wp_image_at(image, x, y), 24);
}

/* One ring lies on the seams between the parts in which marks are drawn. */
static void test_very_wide_sheet(Device *device)
{
    g_auto(Field) field = field_new(40000, 150, 0.1, 0, 1);
    field.noise = 0.001;
    field_add(&field, 2048, 128, 3, 100);
    field_add(&field, 39990, 15, 3, 100);
    g_autoptr(WpImage) sheet = run_steps(device, "stars color=#ffffff", field.image);
    static const WpPoint on_rings[] = {
        {2048, 128 - RING}, {2048, 128 + RING}, {2048 + RING, 128}, {39990 + RING, 15}};
    for (size_t i = 0; i < G_N_ELEMENTS(on_rings); i++)
        assert_color(sheet, on_rings[i].x, on_rings[i].y, (Color){{1, 1, 1, 1}});
}

static void test_lists_in_the_report(Device *device)
{
    g_autoptr(WpImage) image = one_star(format_of(WP_FLOAT, WP_LINEAR, 1));
    g_autoptr(WpResult) result =
        run_input(device, "stars target=none report=a.csv", (WpInput){.image = image});
    g_assert_null(result->image);
    g_autoptr(WpReport) report = wp_report_new(result->recipe);
    wp_report_add(report, wp_report_describe(report, "M 31, \"L\"", -1, result));
    wp_report_add(report, wp_report_describe(report, "=1+1", -1, result));

    g_autofree char *text = wp_report_to_json(report);
    g_autoptr(JsonNode) root = json_from_string(text, NULL);
    g_autoptr(JsonNode) steps = json_path_query("$.results[1].steps[0]", root, NULL);
    JsonObject *step = json_array_get_object_element(json_node_get_array(steps), 0);
    JsonObject *star =
        json_array_get_object_element(json_object_get_array_member(step, "stars"), 0);
    g_assert_cmpfloat(json_object_get_double_member(step, "min-separation"), ==, 3);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(star, "x"), X, 1e-3);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(star, "y"), Y, 1e-3);
    g_assert_cmpfloat_with_epsilon(json_object_get_double_member(star, "flux"),
                                   G_PI * 1.274 * 1.274, 0.01);
    g_assert_cmpfloat(json_object_get_double_member(star, "snr"), ==, 1e6);

    g_assert_true(g_pattern_match_simple("source,x,y,flux,snr,aperture,fwhm,elongation,peak,sky\n"
                                         "\"M 31, \"\"L\"\"\",30,20,5.*,1000000,5.*\n"
                                         "\"'=1+1\",30,20,5.*,1000000,5.*\n",
                                         report->rows->str));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("marks", test_sheet_holds_only_the_marks);
    add_test_on_each_device("grey", test_grey_sheet_takes_the_luminance);
    add_test_on_each_device("response", test_response);
    add_test_on_each_device("several-steps", test_steps_share_a_sheet_and_filters_take_it);
    add_test_on_each_device("selection", test_selection_masks_the_sheet);
    add_test_on_each_device("replace", test_replace_touches_only_the_marks);
    add_test_on_each_device("very-wide", test_very_wide_sheet);
    add_test_on_each_device("report", test_lists_in_the_report);
    return g_test_run();
}
