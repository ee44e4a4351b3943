/* What a recipe's steps mean together, and whether they can run. */
#include "recipe.h"

static bool step_makes_picture(const WpStep *step)
{
    return step->op->makes_picture && step->op->makes_picture(&step->options);
}

static const char *find_fault_of_order(const WpRecipe *recipe)
{
    bool has_sheet = false;
    for (guint i = 0; i < recipe->steps->len; i++) {
        WpRole role = wp_recipe_step(recipe, i)->op->role;
        if (step_makes_picture(wp_recipe_step(recipe, i)) &&
            (has_sheet || i + 1 < recipe->steps->len))
            return _("show=accumulator makes an image of its own, so it comes last, and after "
                     "filters only");
        if (role != WP_ROLE_FILTERS)
            has_sheet = role == WP_ROLE_DRAWS;
    }
    return NULL;
}

static const char *find_fault_of_selection(const WpRecipe *recipe)
{
    bool selects = false;
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpOp *op = wp_recipe_step(recipe, i)->op;
        if (op->role != WP_ROLE_FILTERS && !op->selects)
            return _("target=selection takes fill and filters, but no other step");
        selects |= op->selects;
    }
    if (!selects)
        return _("target=selection needs a step that finds pixels: fill or canny");
    if (wp_options_int(&recipe->job, WP_JOB_SOURCE) == WP_SOURCE_LAYERS)
        return _("an image has one selection, so target=selection cannot take source=layers");
    return NULL;
}

static const char *find_fault_of_target(const WpRecipe *recipe)
{
    WpTarget target = wp_recipe_target(recipe);
    const WpStep *last = wp_recipe_last_step(recipe);
    if (step_makes_picture(last) && target != WP_TARGET_LAYER && target != WP_TARGET_NONE)
        return _("show=accumulator makes an image of its own, so its target is layer or none");
    if (recipe->job.values[WP_JOB_INTO].text &&
        (target != WP_TARGET_LAYER || step_makes_picture(last)))
        return _("into takes a result that would be a new layer, so it needs target=layer");
    if (target == WP_TARGET_PATH && !last->op->traces)
        return _("target=path needs hough as the last step");
    return target == WP_TARGET_SELECTION ? find_fault_of_selection(recipe) : NULL;
}

static bool check_order(const WpRecipe *recipe, GError **error)
{
    const char *cause = find_fault_of_order(recipe);
    cause = cause ? cause : find_fault_of_target(recipe);
    return !cause || wp_refuse(error, "%s", cause);
}

bool wp_recipe_prepare(WpRecipe *recipe, const WpFrontEnd *front_end, GError **error)
{
    if (!check_order(recipe, error))
        return false;
    for (guint i = 0; i < recipe->steps->len; i++) {
        WpStep *step = wp_recipe_step(recipe, i);
        if (!wp_options_load(&step->options, front_end, error) ||
            (step->op->check && !step->op->check(&step->options, error)))
            return false;
    }
    return wp_options_load_if_there(&recipe->job, WP_JOB_INTO, front_end, error);
}

void wp_recipe_share_layers(WpRecipe *recipe, const WpRecipe *loaded)
{
    wp_options_share_layers(&loaded->job, &recipe->job);
    for (guint i = 0; i < recipe->steps->len; i++) {
        WpStep *step = wp_recipe_step(recipe, i);
        for (guint k = 0; k < loaded->steps->len; k++)
            if (wp_recipe_step(loaded, k)->op == step->op)
                wp_options_share_layers(&wp_recipe_step(loaded, k)->options, &step->options);
    }
}

bool wp_recipe_takes_selection(const WpRecipe *recipe)
{
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpValue *image = wp_step_image(wp_recipe_step(recipe, i));
        if (image && g_str_equal(image->text, WP_IMAGE_SELECTION))
            return true;
    }
    return false;
}

bool wp_recipe_fits(const WpRecipe *recipe, WpRect area, GError **error)
{
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpStep *step = wp_recipe_step(recipe, i);
        if (step->op->fits && !step->op->fits(&step->options, area, error))
            return false;
    }
    return true;
}

/* A step that draws after a filter has taken the sheet looks at that sheet, so flattening onto it
 * leaves a sheet. */
bool wp_recipe_draws(const WpRecipe *recipe)
{
    bool has_sheet = false, is_filtered = false;
    for (guint i = 0; i < recipe->steps->len; i++) {
        WpRole role = wp_recipe_step(recipe, i)->op->role;
        if (role == WP_ROLE_DRAWS && is_filtered)
            return true;
        is_filtered = has_sheet && role == WP_ROLE_FILTERS;
        if (role != WP_ROLE_FILTERS)
            has_sheet = role == WP_ROLE_DRAWS;
    }
    return has_sheet;
}

bool wp_recipe_makes_picture(const WpRecipe *recipe)
{
    return wp_recipe_target(recipe) == WP_TARGET_LAYER &&
           step_makes_picture(wp_recipe_last_step(recipe));
}

bool wp_recipe_makes_pixels(const WpRecipe *recipe)
{
    WpTarget target = wp_recipe_target(recipe);
    return target != WP_TARGET_NONE && target != WP_TARGET_PATH && !wp_recipe_makes_picture(recipe);
}

const WpOp *wp_recipe_listing_op(const WpRecipe *recipe)
{
    for (guint i = recipe->steps->len; i-- > 0;)
        if (wp_recipe_step(recipe, i)->op->list)
            return wp_recipe_step(recipe, i)->op;
    return NULL;
}

const WpOp *wp_recipe_tabulated_op(const WpRecipe *recipe)
{
    const WpOp *op = wp_recipe_listing_op(recipe);
    for (guint i = recipe->steps->len; !op && i-- > 0;)
        if (wp_recipe_step(recipe, i)->op->tabulates_numbers)
            op = wp_recipe_step(recipe, i)->op;
    return op;
}

bool wp_recipe_adds_alpha(const WpRecipe *recipe)
{
    for (guint i = 0; i < recipe->steps->len; i++) {
        const WpStep *step = wp_recipe_step(recipe, i);
        if (step->op->adds_alpha && step->op->adds_alpha(&step->options))
            return true;
    }
    return false;
}
