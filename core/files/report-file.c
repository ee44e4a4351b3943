/* The `report` option: saving a report as a file. */
#include "atomic-file.h"
#include "core/report/report.h"

bool wp_report_is_csv(const char *path)
{
    g_autofree char *lower_case = g_ascii_strdown(path ? path : "", -1);
    return g_str_has_suffix(lower_case, ".csv");
}

bool wp_report_check_path(const WpRecipe *recipe, GError **error)
{
    const char *path = recipe->job.values[WP_JOB_REPORT].text;
    if (!path)
        return true;
    const char *cause = NULL;
    if (wp_report_is_csv(path) && !wp_recipe_listing_step(recipe))
        cause = _("these steps make no list for a CSV file; name a .json file");
    else if (g_file_test(path, G_FILE_TEST_IS_DIR))
        cause = _("this is a folder; name a file");
    else
        cause = wp_path_find_obstacle(path);
    if (cause)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, "report=%s: %s", path, cause);
    return !cause;
}

bool wp_report_save(const WpReport *report, const char *path, GError **error)
{
    g_autofree char *json = wp_report_is_csv(path) ? NULL : wp_report_to_json(report, true);
    g_autofree char *text = json ? g_strconcat(json, "\n", NULL) : wp_report_to_csv(report);
    return wp_atomic_file_save(path, text, -1, error);
}
