/* Finding stars in fields whose stars are known. */
#include "tests/support/devices.h"
#include "tests/support/fields.h"

#define SKY 0.1
#define NOISE 0.002

static GArray *find_in(Device *device, const char *options, WpInput input)
{
    g_autofree char *steps = g_strconcat("stars target=none ", options, NULL);
    g_autoptr(WpResult) result = run_input(device, steps, input);
    return g_array_ref(result->findings->list);
}

static GArray *find(Device *device, const char *options, const WpImage *image)
{
    return find_in(device, options, (WpInput){.image = image});
}

/* Every star within `distance`, and at most `strays` more. */
static void check_field(Device *device, const char *options, const Field *field, double distance,
                        guint strays)
{
    g_autoptr(GArray) list = find(device, options, field->image);
    g_assert_cmpuint(count_matches(field->stars, list, distance), ==, field->stars->len);
    g_assert_cmpuint(count_stars(list), <=, field->stars->len + strays);
}

static void check_measurements(Device *device, double fwhm, const char *options)
{
    g_auto(Field) field = field_new(800, 600, SKY, NOISE, 1);
    field_scatter(&field, 50, fwhm, 30, 31);
    g_autoptr(GArray) list = find(device, options, field.image);
    guint count = field.stars->len;
    g_autofree double *offs = g_new(double, count), *fluxes = g_new(double, count);
    g_autofree double *snrs = g_new(double, count);
    for (guint i = 0; i < count; i++) {
        Star star = g_array_index(field.stars, Star, i), got = nearest_star(list, star, &offs[i]);
        g_assert_cmpfloat(offs[i], <, 0.5);
        fluxes[i] = got.flux / star.flux;
        snrs[i] = got.snr / star.snr;
    }
    g_test_message("fwhm %g: off by %.3f, flux %.3f, snr %.3f", fwhm, median(offs, count),
                   median(fluxes, count), median(snrs, count));
    g_assert_cmpfloat(median(offs, count), <, 0.1);
    g_assert_cmpfloat_with_epsilon(median(fluxes, count), 1, 0.05);
    g_assert_cmpfloat_with_epsilon(median(snrs, count), 1, 0.1);
    for (guint i = 1; i < count_stars(list); i++)
        g_assert_cmpfloat(star_at(list, i).flux, <=, star_at(list, i - 1).flux);
}

static void test_measurements(Device *device)
{
    check_measurements(device, 3, "");
    check_measurements(device, 2, "fwhm=2");
    check_measurements(device, 3.5, "kernel=gaussian:1.486");
}

static void test_kernel_of_even_size(Device *device)
{
    g_autoptr(GString) options = g_string_new("kernel=");
    for (int y = 0; y < 10; y++)
        for (int x = 0; x < 10; x++)
            g_string_append_printf(options, "%s%d",
                                   x   ? ","
                                   : y ? ";"
                                       : "",
                                   (int)(1e4 * exp(-pow(hypot(x - 4.5, y - 4.5) / 1.274, 2) / 2)));
    check_measurements(device, 3, options->str);
}

/* Theory expects 0.4 peaks above 5 sigma in a million pixels. */
static void test_pure_noise(Device *device)
{
    g_auto(Field) field = field_new(1500, 1400, SKY, NOISE, 2);
    check_field(device, "", &field, 0, 3);
    g_autoptr(WpImage) correlated = run_steps(device, "blur sigma=1 edge=mirror", field.image);
    g_autoptr(GArray) list = find(device, "", correlated);
    g_assert_cmpuint(count_stars(list), <=, 3);
}

static void test_blank_images(Device *device)
{
    static const int sizes[][2] = {{1, 1}, {2, 300}, {300, 1}, {100, 80}};
    static const Color colors[] = {{{0, 0, 0, 1}}, {{0.3, 0.5, 0.7, 1}}, {{NAN, 0, 0, 1}}, {{0}}};
    for (size_t s = 0; s < G_N_ELEMENTS(sizes); s++) {
        for (size_t c = 0; c < G_N_ELEMENTS(colors); c++) {
            g_autoptr(WpImage) image = image_filled(sizes[s][0], sizes[s][1],
                                                    format_of(WP_FLOAT, WP_LINEAR, 4), colors[c]);
            g_autoptr(GArray) list = find(device, "", image);
            g_assert_cmpuint(list->len, ==, 0);
        }
    }
}

static void test_bad_pixel_beside_a_star(Device *device)
{
    static const float bad[] = {NAN, INFINITY, 1, 60000, 1e35f, -5};
    static const int places[][2] = {{0, 0}, {1, 0}, {-1, 1}, {0, 2}, {3, -1}};
    for (size_t b = 0; b < G_N_ELEMENTS(bad); b++) {
        for (size_t p = 0; p < G_N_ELEMENTS(places); p++) {
            g_auto(Field) field = field_new(80, 80, SKY, NOISE, 3);
            field_add(&field, 40.2, 39.9, 3, 60);
            *field_at(&field, 40 + places[p][0], 40 + places[p][1]) = bad[b];
            check_field(device, "", &field, 0.25, 0);
        }
    }
}

static void test_gradient_with_defects(Device *device)
{
    g_auto(Field) field = field_new(700, 500, SKY, NOISE, 4);
    field_scatter(&field, 70, 3, 15, 300);
    for (int y = 0; y < 500; y++)
        for (int x = 0; x < 700; x++) /* light pollution, and a lens's dark corners */
            *field_at(&field, x, y) +=
                (float)(NOISE * (0.5 * x + 0.2 * y - 1e-4 * pow(hypot(x - 350, y - 250), 2)));
    for (int i = 0; i < 600; i++) {
        int x = g_rand_int_range(field.random, 0, 700), y = g_rand_int_range(field.random, 0, 500);
        *field_at(&field, x, y) += i % 3 ? (float)(NOISE * (12 + i)) : NAN;
    }
    for (int y = 0; y < 500; y++) {
        *field_at(&field, 350, y) = NAN;
        *field_at(&field, 140, y) += 0.5f; /* a hot column */
    }
    check_field(device, "", &field, 0.6, 2);
}

static void test_missing_area(Device *device)
{
    g_auto(Field) field = field_new(500, 400, SKY, NOISE, 5);
    for (int y = 20; y < 400; y += 40)
        field_add(&field, y + 12, y, 3, 20);
    for (int y = 0; y < 400; y++)
        for (int x = 0; x < y; x++)
            *field_at(&field, x, y) = NAN;
    check_field(device, "", &field, 0.5, 1);
}

/* Aligning frames leaves black margins. */
static void test_black_margin(Device *device)
{
    g_auto(Field) field = field_new(700, 500, SKY, NOISE, 11);
    for (int y = 60; y < 500; y += 40)
        for (int x = 70; x < 700; x += 45)
            field_add(&field, x, y, 3, 20);
    for (int y = 0; y < 500; y++)
        for (int x = 0; x < 700; x++)
            if (x < 35 + y / 25 || y < 45 - x / 25)
                *field_at(&field, x, y) = 0;
    check_field(device, "", &field, 0.5, 2);
}

/* A camera's JPEG has most of its sky at 0. Its noise is lopsided and gives faint false stars, but
 * the real ones must come first. */
static void test_clipped_sky(Device *device)
{
    g_auto(Field) field = field_new(700, 500, -0.005, 0.01, 12);
    field_scatter(&field, 70, 3, 20, 100);
    g_autoptr(WpImage) coarse = image_noise(700, 500, format_of(WP_U8, WP_PERCEPTUAL, 1), 0);
    for (int at = 0; at < 700 * 500; at++)
        sample_set(coarse, at % 700, at / 700, (Color){{*field_at(&field, at % 700, at / 700)}});
    g_autoptr(GArray) list = find(device, "max-stars=70", coarse);
    g_assert_cmpuint(count_matches(field.stars, list, 0.5), ==, 70);
}

static void test_stars_on_a_nebula(Device *device)
{
    g_auto(Field) field = field_new(600, 600, SKY, NOISE, 13);
    field_scatter(&field, 60, 3, 100, 300);
    for (int y = 0; y < 600; y++)
        for (int x = 0; x < 600; x++)
            *field_at(&field, x, y) +=
                (float)(30 * NOISE * exp(-pow(hypot(x - 280, y - 310) / 70, 2) / 2));
    check_field(device, "", &field, 0.3, 3);
}

static void test_saturated_and_soft_stars(Device *device)
{
    g_auto(Field) field = field_new(400, 300, SKY, NOISE, 6);
    field_add(&field, 60.3, 70.6, 3, 1e5);
    field_add(&field, 200.5, 80.2, 12, 3e6);
    field_add(&field, 310.8, 220.1, 10, 600);
    field_add(&field, 100.1, 220.4, 1.6, 100);
    for (int at = 0; at < 400 * 300; at++)
        *field_at(&field, at % 400, at / 400) = fminf(1, *field_at(&field, at % 400, at / 400));
    check_field(device, "", &field, 0.3, 1);
}

static void test_trail_is_no_row_of_stars(Device *device)
{
    g_auto(Field) field = field_new(400, 300, SKY, NOISE, 7);
    field_add(&field, 300, 60, 3, 20);
    for (int at = 0; at < 400 * 300; at++) {
        int x = at % 400, y = at / 400;
        double off = (y - 0.45 * x - 50) / hypot(1, 0.45);
        *field_at(&field, x, y) += (float)(20 * NOISE * exp(-off * off / 3.2));
    }
    check_field(device, "", &field, 0.5, 2); /* its two ends */
}

static void test_noiseless_and_coarse_images(Device *device)
{
    g_auto(Field) field = field_new(300, 200, SKY, 0, 8);
    field.noise = NOISE;
    field_scatter(&field, 50, 3, 200, 900);
    check_field(device, "", &field, 0.01, 0);

    g_autoptr(WpImage) coarse = image_noise(300, 200, format_of(WP_U8, WP_PERCEPTUAL, 3), 0);
    for (int at = 0; at < 300 * 200; at++) {
        double value = *field_at(&field, at % 300, at / 300) + at % 300 * 1e-4;
        sample_set(coarse, at % 300, at / 300, (Color){{value, value, value}});
    }
    g_autoptr(GArray) list = find(device, "", coarse);
    g_assert_cmpuint(count_matches(field.stars, list, 0.1), ==, field.stars->len);
    g_assert_cmpuint(count_stars(list), ==, field.stars->len);
}

static void test_limits_on_the_list(Device *device)
{
    static const struct {
        const char *options;
        guint count;
    } cases[] = {{"", 3},
                 {"max-stars=2", 2},
                 {"snr=100", 2},
                 {"snr=1e6", 0},
                 {"min-separation=11", 2},
                 {"min-separation=10000", 1},
                 {"min-separation=0", 3}};
    g_auto(Field) field = field_new(200, 100, SKY, NOISE, 9);
    field_add(&field, 50, 50, 3, 400);
    field_add(&field, 60, 50, 3, 200);
    field_add(&field, 150, 50, 3, 50);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) list = find(device, cases[i].options, field.image);
        g_assert_cmpuint(count_stars(list), ==, cases[i].count);
        if (list->len)
            g_assert_cmpfloat_with_epsilon(star_at(list, 0).x, 50, 0.1);
    }

    g_autoptr(WpImage) selection =
        image_filled(200, 100, format_of(WP_U8, WP_LINEAR, 1), (Color){{0}});
    image_fill_box(selection, 140, 40, 20, 20, (Color){{1}});
    g_autoptr(GArray) list =
        find_in(device, "", (WpInput){.image = field.image, .selection = selection});
    g_assert_cmpuint(count_stars(list), ==, 1);
    g_assert_cmpfloat_with_epsilon(star_at(list, 0).x, 150, 0.2);
}

/* More peaks than the GPU first makes room for. */
static void test_long_list_repeats_and_matches_the_cpu(Device *device)
{
    const char *options = "fwhm=1.5 snr=0 max-stars=1000000 min-separation=0";
    g_auto(Field) field = field_new(1400, 1200, SKY, NOISE, 10);
    field_scatter(&field, 100, 1.5, 50, 5000);
    g_autoptr(GArray) list = find(device, options, field.image);
    g_autoptr(GArray) again = find(device, options, field.image);
    g_assert_cmpuint(count_stars(list), >, 70000);
    g_assert_cmpmem(list->data, list->len * sizeof(double), again->data,
                    again->len * sizeof(double));

    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    g_autoptr(GArray) on_cpu = find(&(Device){devices, "cpu", "CPU"}, options, field.image);
    g_assert_cmpfloat_with_epsilon(count_stars(list), count_stars(on_cpu), 20);
    for (guint i = 0; i < field.stars->len; i++) {
        g_assert_cmpfloat_with_epsilon(star_at(list, i).x, star_at(on_cpu, i).x, 1e-3);
        g_assert_cmpfloat_with_epsilon(star_at(list, i).snr / star_at(on_cpu, i).snr, 1, 1e-3);
    }
}

static GArray *read_catalogue(const char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    GArray *stars = g_array_new(FALSE, FALSE, sizeof(Star));
    for (char **line = lines; *line; line++) {
        char *at = *line;
        if (g_ascii_strtod(at, &at) == 0)
            continue;
        Star star = {.x = g_ascii_strtod(at, &at) - 1};
        star.y = 256 - g_ascii_strtod(at, &at);
        g_array_append_val(stars, star);
    }
    return stars;
}

static void test_agrees_with_sextractor(Device *device)
{
    g_autofree char *folder = find_real_file("stars");
    if (!folder)
        return;
    g_autofree char *fits = g_build_filename(folder, "image.fits", NULL);
    g_autofree char *catalogue = g_build_filename(folder, "image.cat", NULL);
    g_autofree char *with_kernel = g_strdup_printf("kernel=\"file:%s/default.conv\"", folder);
    g_autoptr(WpImage) image = read_fits(fits);
    g_autoptr(GArray) sources = read_catalogue(catalogue);
    g_assert_cmpuint(sources->len, ==, 65);
    for (int i = 0; i < 2; i++) {
        g_autoptr(GArray) list = find(device, i ? with_kernel : "", image);
        guint matches = count_matches(sources, list, 2);
        g_test_message("%u of %u detections match", matches, count_stars(list));
        g_assert_cmpuint(matches, >=, 60);
        g_assert_cmpuint(count_stars(list), <=, 90);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("measurements", test_measurements);
    add_test_on_each_device("even-kernel", test_kernel_of_even_size);
    add_test_on_each_device("pure-noise", test_pure_noise);
    add_test_on_each_device("blank", test_blank_images);
    add_test_on_each_device("bad-pixel", test_bad_pixel_beside_a_star);
    add_test_on_each_device("gradient", test_gradient_with_defects);
    add_test_on_each_device("missing-area", test_missing_area);
    add_test_on_each_device("black-margin", test_black_margin);
    add_test_on_each_device("clipped-sky", test_clipped_sky);
    add_test_on_each_device("nebula", test_stars_on_a_nebula);
    add_test_on_each_device("saturated", test_saturated_and_soft_stars);
    add_test_on_each_device("trail", test_trail_is_no_row_of_stars);
    add_test_on_each_device("noiseless", test_noiseless_and_coarse_images);
    add_test_on_each_device("limits", test_limits_on_the_list);
    add_test_on_each_device("sextractor", test_agrees_with_sextractor);
    add_test_on_gpu("long-list", test_long_list_repeats_and_matches_the_cpu);
    return g_test_run();
}
