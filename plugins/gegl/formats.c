#include "formats.h"

static const Babl *space_of(const Babl *source)
{
    const Babl *space = source ? babl_format_get_space(source) : NULL;
    return space && !babl_space_is_cmyk(space) ? space : babl_space("sRGB");
}

WpProfile *wp_gegl_profile(const Babl *source)
{
    int bytes = 0;
    const char *icc = space_of(source) == babl_space("sRGB")
                          ? NULL
                          : babl_space_get_icc(space_of(source), &bytes);
    return icc ? wp_profile_new(icc, bytes) : NULL;
}

const Babl *wp_gegl_babl_format(WpFormat format, const Babl *source)
{
    g_autofree char *name = wp_babl_name(format);
    return babl_format_with_space(name, space_of(source));
}

WpFormat wp_gegl_input_format(const Babl *source)
{
    if (!source)
        return (WpFormat){WP_FLOAT, WP_LINEAR, 3, true};
    BablModelFlag model = babl_get_model_flags(source);
    WpFormat format = {WP_U8, model & BABL_MODEL_FLAG_LINEAR ? WP_LINEAR : WP_PERCEPTUAL,
                       model & BABL_MODEL_FLAG_GRAY ? 1 : 3, babl_format_has_alpha(source)};
    for (; format.component <= WP_DOUBLE; format.component++)
        if (babl_format_get_type(source, 0) == babl_type(wp_babl_type_name(format.component)) &&
            wp_gegl_babl_format(format, source) == source)
            return format;
    format.component = WP_FLOAT;
    return format;
}

/* In the last filter's own space, which saves a curve here and mostly another downstream. Under a
 * profile, the curve that was undone is the one to be put back. */
WpFormat wp_gegl_filtered_format(const WpRecipe *recipe, const Babl *source)
{
    WpFormat input = wp_gegl_input_format(source);
    const WpStep *last = wp_recipe_last_step(recipe);
    const WpValue *space =
        last->op->role == WP_ROLE_FLATTENS ? NULL : wp_space_option(&last->options);
    if (space && space->number != WP_SPACE_STORED && space_of(source) == babl_space("sRGB"))
        input.space = (WpSpace)space->number;
    input.component = WP_FLOAT;
    return input;
}
