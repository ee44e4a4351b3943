#include "plan.h"

/* A pixel, for a drawing step's sheets of floats and its lists on a busy image. */
enum { DRAWING_BYTES = 24 };

static bool makes_selection(const WpRecipe *recipe)
{
    return wp_recipe_target(recipe) == WP_TARGET_SELECTION;
}

static bool merges(const WpRecipe *recipe)
{
    return wp_recipe_draws(recipe) && wp_recipe_target(recipe) == WP_TARGET_REPLACE;
}

static bool is_sheet(const WpRecipe *recipe)
{
    return makes_selection(recipe) || wp_recipe_into(recipe) ||
           (wp_recipe_draws(recipe) && !merges(recipe));
}

/* What the drawing steps draw on. */
static WpFormat sheet_format(const WpRecipe *recipe, const WpInput *input)
{
    WpFormat format = input->sheet.colors && is_sheet(recipe) ? input->sheet : input->image->format;
    if (makes_selection(recipe))
        return (WpFormat){format.component, WP_LINEAR, 1, false};
    format.has_alpha = true;
    return format;
}

static WpFormat result_format(const WpRecipe *recipe, const WpInput *input)
{
    if (is_sheet(recipe))
        return sheet_format(recipe, input);
    WpFormat format =
        input->filtered.colors && !merges(recipe) ? input->filtered : input->image->format;
    format.has_alpha |= wp_recipe_adds_alpha(recipe);
    return format;
}

static WpStepPlan plan_step(const WpStep *step, const WpInput *input)
{
    const WpValue *space = wp_space_option(&step->options);
    int choice = space && (space->given || !input->is_mask) ? (int)space->number : WP_SPACE_STORED;
    return (WpStepPlan){step, choice,
                        choice == WP_SPACE_STORED ? input->image->format.space : (WpSpace)choice,
                        .reach = step->op->reach ? step->op->reach(&step->options)
                                                 : (WpReach){WP_MAX_SIDE, WP_MAX_SIDE, false},
                        .cost = step->op->cost(&step->options, wp_image_view(input->image))};
}

/* The last step writes the result itself, where nothing has to follow it. */
static WpRoute choose_route(const WpPlan *plan, const WpStepPlan *step)
{
    const WpStepPlan *end = plan->steps + plan->count, *later = step;
    while (later < end && later->step->op->role == WP_ROLE_DRAWS)
        later++;
    if (!plan->makes_pixels)
        return later == end ? WP_ROUTE_NOWHERE : WP_ROUTE_FLOATS;
    if (step->has_sheet && step->step->op->is_bucket && !plan->makes_selection)
        return WP_ROUTE_SHEET;
    bool is_unfinished =
        step->step->op->role == WP_ROLE_DRAWS ? step->has_sheet : plan->makes_selection;
    return step + 1 < end || plan->selects || plan->merges || plan->has_under || is_unfinished
               ? WP_ROUTE_FLOATS
               : WP_ROUTE_RESULT;
}

/* Follows the image and the sheet through the steps. */
static void route_steps(WpPlan *plan)
{
    WpFormat image = plan->input.image->format;
    image.has_alpha |= plan->gains_alpha;
    WpFormat base = image, sheet = plan->paints_under ? plan->result.format : (WpFormat){0};
    WpStepPlan *flattened = NULL;
    bool is_filtered = false;
    for (WpStepPlan *step = plan->steps; step < plan->steps + plan->count; step++) {
        WpRole role = step->step->op->role;
        step->adopts_sheet = role == WP_ROLE_DRAWS && is_filtered;
        step->has_sheet = sheet.colors && !step->adopts_sheet;
        step->route = choose_route(plan, step);
        is_filtered = role == WP_ROLE_FILTERS && step->has_sheet;
        if (step->adopts_sheet)
            image = sheet;
        if (role == WP_ROLE_FLATTENS && !step->has_sheet) {
            image = base;
            if (flattened)
                flattened->keeps_base = true;
        } else if (role == WP_ROLE_FLATTENS && !wp_space_option(&step->step->options)->given) {
            step->space_choice = step->space = WP_LINEAR; /* paint mixes light, also on a mask */
        }
        if (role != WP_ROLE_FILTERS)
            sheet =
                role == WP_ROLE_DRAWS ? sheet_format(plan->recipe, &plan->input) : (WpFormat){0};
        WpFormat *written = sheet.colors ? &sheet : &image;
        written->component = WP_FLOAT;
        /* Under a profile, WP_PERCEPTUAL must go on meaning its curves. What a flatten leaves
         * uncovered must not round through the curve. */
        if (wp_space_option(&step->step->options) && !plan->profile && role != WP_ROLE_FLATTENS)
            written->space = step->space;
        if (role == WP_ROLE_FLATTENS) {
            base = image;
            flattened = step;
        }
        step->floats = *written;
    }
}

static void count_bytes(WpPlan *plan)
{
    const WpInput *input = &plan->input;
    double pixels = (double)input->image->width * input->image->height;
    double floats =
        pixels * (wp_format_channels(input->image->format) + plan->gains_alpha) * sizeof(float);
    double before = 0, base = 0, extra = 0;
    double layers = plan->has_under ? (double)wp_image_bytes(&plan->result) : 0;
    for (const WpStepPlan *step = plan->steps; step < plan->steps + plan->count; step++) {
        WpRole role = step->step->op->role;
        double after = role == WP_ROLE_FILTERS && step + 1 < plan->steps + plan->count ? floats : 0;
        plan->working_bytes =
            MAX(plan->working_bytes, base + before + pixels * step->cost.scratch_bytes + after);
        const WpValue *image = wp_step_image(step->step);
        if (image && image->layer)
            layers += pixels * (double)wp_format_bytes(image->layer->image->format);
        before = MAX(before, after);
        base = step->keeps_base ? floats : base;
        extra = MAX(extra,
                    step->cost.extra_bytes + (role == WP_ROLE_DRAWS ? pixels * DRAWING_BYTES : 0));
    }
    plan->likely_bytes = plan->working_bytes + extra + (plan->curves ? 2 * floats : 0) +
                         (plan->gains_alpha ? floats : 0);
    plan->pair_bytes = layers + (double)(wp_image_bytes(input->image) +
                                         (input->selection ? wp_image_bytes(input->selection) : 0) +
                                         (plan->makes_pixels ? wp_image_bytes(&plan->result) : 0));
}

WpPlan *wp_plan_new(const WpRecipe *recipe, WpInput input)
{
    bool has_under = wp_recipe_into(recipe) || input.has_earlier;
    if (makes_selection(recipe) || wp_recipe_takes_selection(recipe))
        input.selection = NULL;
    if (has_under) /* the locks are the source's */
        input.locked = 0;
    const WpImage *image = input.image;
    bool draws = wp_recipe_draws(recipe), has_colors = !input.is_mask || is_sheet(recipe);
    bool is_curved = image->format.space == WP_PERCEPTUAL && !input.is_mask;
    WpPlan *plan = g_malloc(sizeof *plan + recipe->steps->len * sizeof *plan->steps);
    *plan =
        (WpPlan){recipe,
                 input,
                 .profile = has_colors && !wp_profile_is_srgb(input.profile) ? input.profile : NULL,
                 .curves = is_curved ? wp_profile_curves(input.profile) : NULL,
                 .makes_pixels = wp_recipe_makes_pixels(recipe),
                 .makes_selection = makes_selection(recipe),
                 .draws = draws,
                 .is_sheet = is_sheet(recipe),
                 .selects = !input.caller_selects && (input.selection || (input.locked && !draws)),
                 .merges = merges(recipe),
                 .has_under = has_under,
                 .paints_under = has_under,
                 .has_layers = has_under,
                 .gains_alpha = !image->format.has_alpha && wp_recipe_adds_alpha(recipe),
                 .result = {NULL, image->width, image->height, result_format(recipe, &input)},
                 .count = recipe->steps->len};
    for (guint i = 0; i < plan->count; i++) {
        WpStepPlan step = plan->steps[i] = plan_step(wp_recipe_step(recipe, i), &input);
        plan->reach = (WpReach){MIN(plan->reach.x + step.reach.x, WP_MAX_SIDE),
                                MIN(plan->reach.y + step.reach.y, WP_MAX_SIDE),
                                plan->reach.wraps || step.reach.wraps};
        plan->needs_original |= step.step->op->needs_original;
        plan->paints_under &= step.step->op->is_bucket;
        plan->has_layers |= wp_step_image(step.step) != NULL;
    }
    route_steps(plan);
    count_bytes(plan);
    return plan;
}
