/* The procedures `canny` and `hough`: their layers, paths, picture and return values. */
#include "fixtures.h"
#include "tests/support/drawings.h"

enum { WIDTH = 260, HEIGHT = 180, LEFT = -7, TOP = 13 };

static const Line *drawn(void)
{
    static Line lines[2];
    WpImage shape = {.width = WIDTH, .height = HEIGHT};
    lines[0] = line_through(&shape, 130, 60, 93);
    lines[1] = line_through(&shape, 200, 90, 3);
    return lines;
}

static gint32 new_drawing(WpFormat format)
{
    g_autoptr(WpImage) paper = paper_new(WIDTH, HEIGHT, 230);
    for (int i = 0; i < 2; i++)
        draw_stroke(paper, drawn()[i], 2, 20);
    g_autoptr(WpImage) blank = image_filled(WIDTH, HEIGHT, format, (Color){{0}});
    gint32 layer = add_layer(new_image(300, 200, format), 0, blank, LEFT, TOP);
    put_pixels(layer, paper);
    return layer;
}

static gint32 new_indexed_drawing(void)
{
    gint32 layer = new_drawing(srgb8(3));
    gimp_image_convert_indexed(gimp_item_get_image(layer), GIMP_CONVERT_DITHER_NONE,
                               GIMP_CONVERT_PALETTE_GENERATE, 64, FALSE, FALSE, "");
    return layer;
}

static GArray *call_hough(gint32 drawable, int max_lines, const char *options, gint32 *layer,
                          double *skew)
{
    g_autofree char *all = with_device(options);
    int count = 0;
    GimpParam *values = gimp_run_procedure(
        "plug-in-warpaint-hough", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
        gimp_item_get_image(drawable), GIMP_PDB_DRAWABLE, drawable, GIMP_PDB_INT32, max_lines,
        GIMP_PDB_STRING, all, GIMP_PDB_END);
    g_assert_cmpint(values[0].data.d_status, ==, GIMP_PDB_SUCCESS);
    g_assert_cmpint(count, ==, 6);
    g_assert_true(g_pattern_match_simple("*\"op\":\"hough\"*\"skew\":*\"lines\":[*",
                                         values[5].data.d_string));
    *layer = values[1].data.d_layer;
    *skew = values[2].data.d_float;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(double));
    g_array_append_vals(list, values[4].data.d_floatarray, values[3].data.d_int32);
    gimp_destroy_params(values, count);
    return list;
}

static void test_overlay_at_every_precision(void)
{
    for (int i = 0; i < 12; i++) {
        gint32 source = new_drawing(format_of(i / 2, i % 2, i % 4 + 1)), layer;
        double skew = 0;
        g_autoptr(GArray) list = call_hough(source, 20, "", &layer, &skew);
        assert_lines(list, drawn(), 2);
        g_assert_cmpfloat_with_epsilon(skew, 3, 0.05);
        g_autoptr(WpImage) sheet = get_pixels(layer, srgb8(4));
        g_assert_true(sample_get(sheet, 130, 60).v[3] == 1 && sample_get(sheet, 130, 64).v[3] == 0);
        g_assert_true(gimp_item_get_visible(source));
        gimp_image_delete(gimp_item_get_image(source));
    }
}

static void test_paths(void)
{
    gint32 source = new_indexed_drawing(), image = gimp_item_get_image(source), layer;
    double skew = 0;
    g_autoptr(GArray) list = call_hough(source, 20, "target=path name=<Road>", &layer, &skew);
    int count = 0;
    g_autofree gint32 *paths = gimp_image_get_vectors(image, &count);
    g_assert_true(layer == -1 && count == 2 && count_layers(image) == 1);
    for (int i = 0; i < count; i++) {
        int strokes = 0, numbers = 0;
        gboolean closed = TRUE;
        g_autofree gint *ids = gimp_vectors_get_strokes(paths[i], &strokes);
        g_autofree double *points = NULL;
        gimp_vectors_stroke_get_points(paths[i], ids[0], &numbers, &points, &closed);
        g_assert_true(strokes == 1 && numbers == 12 && !closed && gimp_item_get_visible(paths[i]));
        Line line = line_at(list, i);
        g_assert_cmpfloat(hypot(points[2] - LEFT - 0.5 - line.x1, points[3] - TOP - 0.5 - line.y1),
                          <, 1e-6);
        g_assert_cmpfloat(hypot(points[8] - LEFT - 0.5 - line.x2, points[9] - TOP - 0.5 - line.y2),
                          <, 1e-6);
    }
    g_autofree char *name = gimp_item_get_name(paths[0]);
    g_assert_cmpstr(name, ==, "<Road> 1");

    g_autoptr(GArray) none = call_hough(source, 1, "target=path min-votes=999", &layer, &skew);
    g_free(gimp_image_get_vectors(image, &count));
    g_assert_true(none->len == 0 && skew == 0 && count == 2);
}

static void test_accumulator(void)
{
    gint32 source = new_indexed_drawing(), image = gimp_item_get_image(source), layer;
    double skew = 0;
    g_autoptr(GArray) list = call_hough(source, 1, "show=accumulator", &layer, &skew);
    assert_lines(list, drawn(), 1);
    gint32 picture = gimp_item_get_image(layer);
    g_assert_true(picture != image && count_layers(picture) == 1 && count_layers(image) == 1);
    g_assert_cmpint(gimp_image_base_type(image), ==, GIMP_INDEXED);
    g_assert_true(gimp_image_width(picture) == 720 && gimp_image_height(picture) == 2 * 317 + 1);

    g_autoptr(WpImage) votes = get_pixels(layer, srgb8(1));
    size_t white = (guint8 *)memchr(votes->pixels, 255, wp_image_bytes(votes)) - votes->pixels;
    Line peak = {.rho = (int)(white / 720) - 317, .theta = (double)(white % 720) / 4};
    g_assert_true(lines_agree(peak, drawn()[0], 2.5, 0.25)); /* one side of the stroke */
    assert_refused(image, source, "hough angle-step=0.0001 target=none", "*limit is 500 million*");
}

static void test_canny(void)
{
    gint32 source = new_drawing(srgb8(4)), image = gimp_item_get_image(source);
    g_autofree char *options = with_device("");
    int count = 0;
    GimpParam *values = gimp_run_procedure(
        "plug-in-warpaint-canny", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
        image, GIMP_PDB_DRAWABLE, source, GIMP_PDB_STRING, options, GIMP_PDB_END);
    g_auto(Answer) answer = answer_of(values, count);
    g_assert_cmpint(answer.status, ==, GIMP_PDB_SUCCESS);
    g_autoptr(WpImage) edges = get_pixels(answer.layer, srgb8(1));

    run_recipe(source, "canny target=selection");
    g_autoptr(WpImage) selected =
        get_pixels(gimp_image_get_selection(image), format_of(WP_U8, WP_LINEAR, 1));
    int found = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int x = -LEFT; x < WIDTH; x++) {
            g_assert_cmpint(*wp_image_at(selected, x + LEFT, y + TOP), ==,
                            *wp_image_at(edges, x, y));
            found += *wp_image_at(edges, x, y) == 255;
        }
    }
    g_assert_cmpfloat_with_epsilon(found, 2 * (WIDTH + HEIGHT), 40);
}

void add_line_tests(void)
{
    g_test_add_func("/gimp/hough-at-every-precision", test_overlay_at_every_precision);
    g_test_add_func("/gimp/hough-as-paths", test_paths);
    g_test_add_func("/gimp/hough-accumulator", test_accumulator);
    g_test_add_func("/gimp/canny", test_canny);
}
