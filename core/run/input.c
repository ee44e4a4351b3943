#include "input.h"

bool wp_result_merges(const WpRecipe *recipe)
{
    return wp_recipe_draws(recipe) && wp_recipe_target(recipe) == WP_TARGET_REPLACE;
}

bool wp_result_is_sheet(const WpRecipe *recipe)
{
    return wp_recipe_target(recipe) == WP_TARGET_SELECTION ||
           (wp_recipe_draws(recipe) && !wp_result_merges(recipe));
}

WpFormat wp_sheet_format(const WpRecipe *recipe, const WpInput *input)
{
    WpFormat format =
        input->sheet.colors && wp_result_is_sheet(recipe) ? input->sheet : input->image->format;
    if (wp_recipe_target(recipe) == WP_TARGET_SELECTION)
        return (WpFormat){format.component, WP_LINEAR, 1, false};
    format.has_alpha = true;
    return format;
}

WpFormat wp_result_format(const WpRecipe *recipe, const WpInput *input)
{
    if (wp_result_is_sheet(recipe))
        return wp_sheet_format(recipe, input);
    return input->filtered.colors && !wp_result_merges(recipe) ? input->filtered
                                                               : input->image->format;
}

static bool same_shape(const WpImage *a, const WpImage *b)
{
    if (!a || !b)
        return a == b;
    return a->width == b->width && a->height == b->height && wp_format_equals(a->format, b->format);
}

bool wp_inputs_stack(const WpInput *a, const WpInput *b)
{
    return same_shape(a->image, b->image) && same_shape(a->selection, b->selection) &&
           wp_format_equals(a->sheet, b->sheet) && wp_format_equals(a->filtered, b->filtered) &&
           a->locked == b->locked && a->caller_selects == b->caller_selects &&
           a->is_mask == b->is_mask && wp_profile_equals(a->profile, b->profile) &&
           a->blends_as_srgb == b->blends_as_srgb && a->paints_as_srgb == b->paints_as_srgb;
}
