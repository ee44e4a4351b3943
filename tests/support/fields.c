#include "fields.h"

static double normal(GRand *random)
{
    double radius = sqrt(-2 * log(1 - g_rand_double(random)));
    return radius * cos(2 * G_PI * g_rand_double(random));
}

Field field_new(int width, int height, double sky, double noise, guint32 seed)
{
    Field field = {wp_image_new(width, height, format_of(WP_FLOAT, WP_LINEAR, 1), NULL),
                   g_array_new(FALSE, FALSE, sizeof(Star)), noise, g_rand_new_with_seed(seed)};
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            *field_at(&field, x, y) = (float)(sky + noise * normal(field.random));
    return field;
}

void field_clear(Field *field)
{
    wp_image_free(field->image);
    g_array_unref(field->stars);
    g_rand_free(field->random);
}

void field_add(Field *field, double x, double y, double fwhm, double snr)
{
    double sigma = fwhm / sqrt(8 * G_LN2), height = snr * field->noise / (sigma * sqrt(G_PI));
    int reach = (int)(8 * sigma) + 1;
    for (int v = MAX(0, (int)y - reach); v < MIN(field->image->height, (int)y + reach); v++)
        for (int u = MAX(0, (int)x - reach); u < MIN(field->image->width, (int)x + reach); u++)
            *field_at(field, u, v) +=
                (float)(height * exp(-pow(hypot(u - x, v - y) / sigma, 2) / 2));
    Star star = {x, y, 2 * G_PI * sigma * sigma * height, snr, .fwhm = fwhm, .peak = height};
    g_array_append_val(field->stars, star);
}

void field_scatter(Field *field, int spacing, double fwhm, double min_snr, double max_snr)
{
    for (int top = 0; top + spacing <= field->image->height; top += spacing) {
        for (int left = 0; left + spacing <= field->image->width; left += spacing) {
            double x = left + spacing * g_rand_double_range(field->random, 0.3, 0.7);
            double y = top + spacing * g_rand_double_range(field->random, 0.3, 0.7);
            field_add(field, x, y, fwhm,
                      min_snr * pow(max_snr / min_snr, g_rand_double(field->random)));
        }
    }
}

Star nearest_star(const GArray *list, Star to, double *distance)
{
    Star nearest = {0};
    *distance = INFINITY;
    for (guint i = 0; i < count_stars(list); i++) {
        Star star = star_at(list, i);
        if (hypot(star.x - to.x, star.y - to.y) < *distance) {
            *distance = hypot(star.x - to.x, star.y - to.y);
            nearest = star;
        }
    }
    return nearest;
}

guint count_matches(const GArray *stars, const GArray *list, double distance)
{
    guint matches = 0;
    for (guint i = 0; i < stars->len; i++) {
        double off = 0;
        nearest_star(list, g_array_index(stars, Star, i), &off);
        matches += off <= distance;
    }
    return matches;
}

WpImage *read_fits(const char *path)
{
    enum { SIDE = 256, BLOCK = 2880, BLOCKS = 2 * SIDE * SIDE / BLOCK + 1 };
    g_autofree char *bytes = NULL;
    gsize length = 0;
    g_assert_true(g_file_get_contents(path, &bytes, &length, NULL));
    const guint16 *values = (const guint16 *)(bytes + length - (gsize)BLOCKS * BLOCK);
    WpImage *image = wp_image_new(SIDE, SIDE, format_of(WP_U16, WP_PERCEPTUAL, 1), NULL);
    for (int i = 0; i < SIDE * SIDE; i++)
        *(guint16 *)wp_image_at(image, i % SIDE, SIDE - 1 - i / SIDE) =
            GUINT16_FROM_BE(values[i]) ^ 0x8000;
    return image;
}
