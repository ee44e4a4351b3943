/* The procedure `stars`: its list, and its layer of marks. */
#include "fixtures.h"
#include "tests/support/fields.h"

enum { X = 30, Y = 20, RING = 6 };

static gint32 new_sky(WpFormat format)
{
    g_auto(Field) field = field_new(90, 60, 0.2, 0.004, 1);
    field_add(&field, X, Y, 3, 300);
    field_add(&field, 70.5, 40.25, 3, 100);
    g_autoptr(WpImage) pixels = image_noise(90, 60, format, 0);
    for (int at = 0; at < 90 * 60; at++) {
        double value = *field_at(&field, at % 90, at / 90);
        sample_set(pixels, at % 90, at / 90, (Color){{value, value, value, 1}});
    }
    return add_layer(new_image(100, 100, format), 0, pixels, -7, 13);
}

/* Returns the list, of which the procedure gives four values a star. */
static GArray *call_stars(gint32 drawable, const char *options, gint32 *layer)
{
    g_autofree char *all = with_device(options);
    int count = 0;
    GimpParam *values = gimp_run_procedure(
        "plug-in-warpaint-stars", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE, GIMP_PDB_IMAGE,
        gimp_item_get_image(drawable), GIMP_PDB_DRAWABLE, drawable, GIMP_PDB_FLOAT, 3.0,
        GIMP_PDB_STRING, all, GIMP_PDB_END);
    g_assert_cmpint(values[0].data.d_status, ==, GIMP_PDB_SUCCESS);
    g_assert_cmpint(count, ==, 5);
    g_assert_nonnull(strstr(values[4].data.d_string, "\"stars\":["));
    *layer = values[1].data.d_layer;
    GArray *list = g_array_new(FALSE, FALSE, sizeof(double));
    g_assert_cmpint(values[2].data.d_int32 % 4, ==, 0);
    for (int at = 0; at < values[2].data.d_int32; at += 4) {
        const double *row = values[3].data.d_floatarray + at;
        g_array_append_vals(list, &(Star){row[0], row[1], row[2], .snr = row[3]},
                            sizeof(Star) / sizeof(double));
    }
    gimp_destroy_params(values, count);
    return list;
}

/* In a grey image, red becomes its luminance. */
static void assert_marked(gint32 layer, double beside)
{
    g_autoptr(WpImage) got = get_pixels(layer, srgb8(4));
    Color ring = sample_get(got, X + RING, Y);
    g_assert_cmpfloat_with_epsilon(ring.v[0], gimp_drawable_is_rgb(layer) ? 1 : 0.51, 0.01);
    g_assert_cmpfloat_with_epsilon(ring.v[3], 1, 0.01);
    g_assert_cmpfloat(sample_get(got, X, Y).v[3], ==, beside);
}

static void test_list_and_marks_at_every_precision(void)
{
    for (WpComponent component = WP_U8; component <= WP_DOUBLE; component++) {
        for (WpSpace space = WP_LINEAR; space <= WP_PERCEPTUAL; space++) {
            gint32 source = new_sky(format_of(component, space, (component + space) % 4 + 1)),
                   layer;
            gimp_layer_set_opacity(source, 50);
            g_autoptr(GArray) list = call_stars(source, "", &layer);
            g_assert_cmpuint(count_stars(list), ==, 2);
            g_assert_cmpfloat_with_epsilon(star_at(list, 0).x, X, 0.1);
            g_assert_cmpfloat_with_epsilon(star_at(list, 1).y, 40.25, 0.1);
            assert_marked(layer, 0);

            int x = 0, y = 0;
            gimp_drawable_offsets(layer, &x, &y);
            g_assert_true(x == -7 && y == 13 && gimp_item_get_visible(source));
            g_assert_cmpfloat(gimp_layer_get_opacity(layer), ==, 100);
            gimp_image_delete(gimp_item_get_image(source));
        }
    }
}

static void test_other_sources_and_targets(void)
{
    gint32 source = new_sky(srgb8(3)), image = gimp_item_get_image(source), layer;
    g_autoptr(GArray) none = call_stars(source, "target=none snr=1000", &layer);
    g_assert_true(none->len == 0 && layer == -1 && count_layers(image) == 1);

    gint32 mask = gimp_layer_create_mask(source, GIMP_ADD_MASK_COPY);
    gimp_layer_add_mask(source, mask);
    assert_marked(run_recipe(mask, "stars"), 0);
    run_recipe(source, "stars target=replace");
    assert_marked(source, 1);

    source = new_sky(srgb8(3));
    image = gimp_item_get_image(source);
    gimp_image_convert_indexed(image, GIMP_CONVERT_DITHER_NONE, GIMP_CONVERT_PALETTE_GENERATE, 255,
                               FALSE, FALSE, "");
    g_autoptr(GArray) list = call_stars(source, "target=none", &layer);
    g_assert_cmpuint(count_stars(list), ==, 2);
    assert_marked(run_recipe(source, "stars convert=yes"), 0);
}

static void test_csv_of_many_layers(void)
{
    gint32 first = new_sky(srgb8(1)), image = gimp_item_get_image(first),
           second = gimp_layer_copy(first);
    gimp_image_insert_layer(image, second, 0, 0);
    gimp_item_set_name(second, "@frame 2");
    g_autofree char *path = g_build_filename(gimp_directory(), "stars.CSV", NULL);
    g_autofree char *recipe =
        g_strdup_printf("stars source=layers target=none max-stars=1 report=\"%s\"", path);
    run_recipe(first, recipe);

    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_assert_true(g_regex_match_simple(
        "^source,x,y,flux,snr,[a-z,]+\n\"'@frame 2\"(,[0-9.]+){9}\n\"Photo\"(,[0-9.]+){9}\n$", text,
        0, 0));
}

static void test_returned_list_is_capped(void)
{
    g_auto(Field) field = field_new(1000, 900, 0.2, 0.01, 1);
    gint32 layer;
    g_autoptr(GArray) list =
        call_stars(new_image_with(field.image), "snr=0 max-stars=12000 target=none", &layer);
    g_assert_cmpuint(count_stars(list), ==, 10000);
}

void add_stars_tests(void)
{
    g_test_add_func("/gimp/stars-at-every-precision", test_list_and_marks_at_every_precision);
    g_test_add_func("/gimp/stars-sources-and-targets", test_other_sources_and_targets);
    g_test_add_func("/gimp/stars-as-csv", test_csv_of_many_layers);
    g_test_add_func("/gimp/stars-list-is-capped", test_returned_list_is_capped);
}
