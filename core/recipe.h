/* The language that every front end speaks: `blur sigma=1.5 sobel device=cuda`. */
#pragma once

#include "job.h"
#include "op.h"

typedef struct {
    const WpOp *op;
    WpOptions options;
    const char *method; /* once it has run, where the operation has several */
} WpStep;

typedef struct {
    GArray *steps; /* of WpStep; never empty */
    WpOptions job;
} WpRecipe;

WpRecipe *wp_recipe_parse(const char *text, GError **error);

/* For words that are already apart, as on a command line. */
WpRecipe *wp_recipe_from_words(const char *const *words, GError **error);

/* One step: `arguments` has a number for each of the operation's own arguments, and `options`
 * holds nothing but key=value words. */
WpRecipe *wp_recipe_for_op(const WpOp *op, const double *arguments, const char *options,
                           GError **error);

WpRecipe *wp_recipe_copy(const WpRecipe *recipe);
void wp_recipe_free(WpRecipe *recipe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpRecipe, wp_recipe_free)

static inline WpStep *wp_recipe_step(const WpRecipe *recipe, guint index)
{
    return &g_array_index(recipe->steps, WpStep, index);
}

WpReach wp_recipe_reach(const WpRecipe *recipe);

/* The steps with every option spelt out, so that later defaults cannot change their meaning. */
char *wp_recipe_steps_to_text(const WpRecipe *recipe);

/* The same as it is stored with a result: JSON with a format version. */
char *wp_recipe_to_stored(const WpRecipe *recipe);
