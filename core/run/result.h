/* What a run has made, decided and found. */
#pragma once

#include "core/recipe/recipe.h"

typedef struct {
    WpImage *image;       /* a picture; or the plan's result, unless a sink has that; or NULL */
    WpRecipe *recipe;     /* a copy, with what each `auto` came to */
    WpFindings *findings; /* for each step */
    const char *device;
    char *device_name;
    char *notice;     /* why the GPU did not do all of it, unless that was asked for; or NULL */
    bool is_recovery; /* the notice is of a fault on the GPU */
    bool is_resident;
} WpResult;

void wp_findings_clear(WpFindings *findings);

WpResult *wp_result_new(const WpRecipe *recipe);
void wp_result_free(WpResult *result);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpResult, wp_result_free)

/* Of the last step with that op, or NULL. */
const WpFindings *wp_result_findings_of(const WpResult *result, const WpOp *op);

/* That of wp_recipe_listing_op(), or NULL. */
GArray *wp_result_list(const WpResult *result);
