#include "result.h"

void wp_findings_clear(WpFindings *findings)
{
    g_clear_pointer(&findings->list, g_array_unref);
    g_clear_pointer(&findings->guides, g_array_unref);
    g_free(findings->warning);
    *findings = (WpFindings){0};
    for (int i = 0; i < WP_MAX_NUMBERS; i++)
        findings->numbers[i] = NAN;
}

WpResult *wp_result_new(const WpRecipe *recipe)
{
    WpResult *result = g_new0(WpResult, 1);
    result->recipe = wp_recipe_copy(recipe);
    result->findings = g_new0(WpFindings, recipe->steps->len);
    for (guint i = 0; i < recipe->steps->len; i++)
        wp_findings_clear(&result->findings[i]);
    return result;
}

void wp_result_free(WpResult *result)
{
    if (!result)
        return;
    for (guint i = 0; i < result->recipe->steps->len; i++)
        wp_findings_clear(&result->findings[i]);
    g_free(result->findings);
    wp_image_free(result->image);
    wp_recipe_free(result->recipe);
    g_free(result->device_name);
    g_free(result->notice);
    g_free(result);
}

const WpFindings *wp_result_findings_of(const WpResult *result, const WpOp *op)
{
    for (guint i = result->recipe->steps->len; i-- > 0;)
        if (wp_recipe_step(result->recipe, i)->op == op)
            return &result->findings[i];
    return NULL;
}

GArray *wp_result_list(const WpResult *result)
{
    const WpFindings *found = wp_result_findings_of(result, wp_recipe_listing_op(result->recipe));
    return found ? found->list : NULL;
}
