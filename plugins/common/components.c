#include "components.h"

#include "babl-format.h"

/* Through the very formats that GIMP's fill asks for, since each has its own rounding. */
static const Babl *find_conversion(WpFormat format, WpCriterion criterion)
{
    g_autofree char *stored = wp_babl_name(format);
    g_autofree char *alike =
        wp_babl_name((WpFormat){WP_FLOAT, WP_PERCEPTUAL, format.colors, format.has_alpha});
    const char *compared = criterion == WP_BY_COMPOSITE   ? alike
                           : criterion <= WP_BY_ALPHA     ? "R'G'B'A float"
                           : criterion <= WP_BY_VALUE     ? "HSVA float"
                           : criterion == WP_BY_LIGHTNESS ? "CIE L alpha float"
                                                          : "CIE LCH(ab) alpha float";
    return babl_fish(babl_format(stored), babl_format(compared));
}

/* Most calls meet no tie, so babl starts only here. */
WpPixel wp_gimp_components(const void *pixel, WpFormat format, WpCriterion criterion)
{
    static _Thread_local const Babl *conversion;
    static _Thread_local WpFormat known_format;
    static _Thread_local WpCriterion known_criterion;
    if (!conversion)
        babl_init();
    if (!conversion || !wp_format_equals(format, known_format) || criterion != known_criterion) {
        conversion = find_conversion(format, criterion);
        known_format = format;
        known_criterion = criterion;
    }
    float out[4] = {1, 1, 1, 1};
    babl_process(conversion, pixel, out, 1);
    bool is_single =
        criterion == WP_BY_LIGHTNESS || (criterion == WP_BY_COMPOSITE && format.colors == 1);
    return is_single ? wp_pixel(out[0], out[0], out[0], out[1])
                     : wp_pixel(out[0], out[1], out[2], out[3]);
}
