/* The language that every front end speaks: `blur sigma=1.5 sobel device=cuda`. */
#pragma once

#include "job.h"
#include "op.h"

typedef struct {
    const WpOp *op;
    WpOptions options;
    bool is_muted, is_mute_given; /* only in a draft */
} WpStep;

typedef struct {
    GArray *steps; /* of WpStep; never empty */
    WpOptions job;
} WpRecipe;

/* It leaves out the steps with mute=yes. */
WpRecipe *wp_recipe_parse(const char *text, GError **error);

/* A draft keeps them, for a dialog. It cannot run until they are dropped. */
WpRecipe *wp_recipe_parse_draft(const char *text, GError **error);
void wp_recipe_drop_muted(WpRecipe *draft);

/* How many of the steps before `end` are not muted. */
guint wp_recipe_count_active(const WpRecipe *draft, guint end);

/* For words that are already apart, as on a command line. They follow the recipe `start`, unless
 * that is NULL. Options that come first then change the last of its steps that has them. */
WpRecipe *wp_recipe_from_words(const char *start, const char *const *words, GError **error);

/* One step: `arguments` has a number for each of the operation's own arguments but a kernel,
 * and `options` holds nothing but key=value words. */
WpRecipe *wp_recipe_for_op(const WpOp *op, const double *arguments, const char *options,
                           GError **error);

/* One step, with the options that a new dialog starts from. */
WpRecipe *wp_recipe_starter(const WpOp *op);

/* Gives the one step of such a recipe its kernel as an array, row by row. */
bool wp_recipe_set_kernel(WpRecipe *recipe, int width, int count, const double *values,
                          GError **error);

/* Fetches what the options name, and checks them against each other. `front_end` may be NULL. */
bool wp_recipe_prepare(WpRecipe *recipe, const WpFrontEnd *front_end, GError **error);

/* Lets it do without loading the images that `loaded` has. */
void wp_recipe_share_layers(WpRecipe *recipe, const WpRecipe *loaded);

/* With its defaults. Steps that were there may move in memory. */
WpStep *wp_recipe_add_step(WpRecipe *recipe, const WpOp *op);

WpRecipe *wp_recipe_copy(const WpRecipe *recipe);
void wp_recipe_free(WpRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpRecipe, wp_recipe_free)

static inline WpStep *wp_recipe_step(const WpRecipe *recipe, guint index)
{
    return &g_array_index(recipe->steps, WpStep, index);
}

static inline WpStep *wp_recipe_last_step(const WpRecipe *recipe)
{
    return wp_recipe_step(recipe, recipe->steps->len - 1);
}

/* Whether the steps can work on this part of a source. */
bool wp_recipe_fits(const WpRecipe *recipe, WpRect area, GError **error);

static inline WpTarget wp_recipe_target(const WpRecipe *recipe)
{
    return (WpTarget)wp_options_int(&recipe->job, WP_JOB_TARGET);
}

/* The layer that the result is laid on, once it is loaded; or NULL. */
static inline WpLayer *wp_recipe_into(const WpRecipe *recipe)
{
    return recipe->job.values[WP_JOB_INTO].layer;
}

/* The value of its WP_PARAM_IMAGE, or NULL where it names none. */
static inline const WpValue *wp_step_image(const WpStep *step)
{
    int index = wp_params_find_image(step->op->params);
    return index >= 0 && step->options.values[index].text ? &step->options.values[index] : NULL;
}

/* Whether a step takes the selection as an image, so that it does not mask the result too. */
bool wp_recipe_takes_selection(const WpRecipe *recipe);

/* Whether the result is a sheet rather than a filtered image. */
bool wp_recipe_draws(const WpRecipe *recipe);

/* Whether the result is the last step's picture, for a new image. */
bool wp_recipe_makes_picture(const WpRecipe *recipe);

/* Whether there is a result of the input's size. */
bool wp_recipe_makes_pixels(const WpRecipe *recipe);

/* That of the last step that makes a list, or NULL. */
const WpOp *wp_recipe_listing_op(const WpRecipe *recipe);

/* What a CSV file holds: that, or else the last one whose numbers are a row; or NULL. */
const WpOp *wp_recipe_tabulated_op(const WpRecipe *recipe);

/* Whether a filter makes pixels transparent even in an image without alpha. */
bool wp_recipe_adds_alpha(const WpRecipe *recipe);

/* Only the options that were given, those of the job last. */
char *wp_recipe_to_text(const WpRecipe *recipe);

/* The steps with every option spelt out, so that later defaults cannot change their meaning. */
char *wp_recipe_steps_to_text(const WpRecipe *recipe);

/* The same as it is stored with a result: JSON with a format version. */
char *wp_recipe_to_stored(const WpRecipe *recipe);
