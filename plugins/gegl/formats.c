#include "formats.h"

const Babl *wp_gegl_babl_format(WpFormat format, const Babl *source)
{
    const Babl *srgb = babl_space("sRGB");
    const Babl *space = source ? babl_format_get_space(source) : srgb;
    if (babl_space_is_cmyk(space))
        space = srgb;
    g_autofree char *name = wp_babl_name(format);
    /* A prime stands for the space's own curve, and a tilde for sRGB's, which the core has. */
    if (space != srgb)
        g_strdelimit(name, "'", '~');
    return babl_format_with_space(name, space);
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

/* In the last step's own space, which saves a curve here and mostly another downstream. */
WpFormat wp_gegl_filtered_format(const WpRecipe *recipe, WpFormat input)
{
    const WpOptions *last = &wp_recipe_last_step(recipe)->options;
    int space = wp_params_find(last->params, "space");
    if (space >= 0 && wp_options_int(last, space) != WP_SPACE_STORED)
        input.space = (WpSpace)wp_options_int(last, space);
    input.component = WP_FLOAT;
    return input;
}
