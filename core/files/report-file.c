/* The `report` option: saving a report as a file. */
#include "atomic-file.h"
#include "core/report/report.h"

bool wp_report_check_path(const WpRecipe *recipe, GError **error)
{
    const char *path = recipe->job.values[WP_JOB_REPORT].text;
    if (!path)
        return true;
    const char *cause = NULL;
    if (wp_report_is_csv(path) && !wp_recipe_tabulated_op(recipe))
        cause = _("these steps make no list for a CSV file; name a .json file");
    else if (g_file_test(path, G_FILE_TEST_IS_DIR))
        cause = _("this is a folder; name a file");
    else
        cause = wp_path_find_obstacle(path);
    return !cause || wp_refuse(error, "report=%s: %s", path, cause);
}

bool wp_report_save(const WpReport *report, const char *path, GError **error)
{
    if (report->rows)
        return wp_atomic_file_save(path, report->rows->str, -1, error);
    g_autofree char *json = wp_report_to_json(report);
    if (*report->line_end)
        return wp_atomic_file_save(path, json, -1, error);
    g_autoptr(JsonNode) tree = json_from_string(json, NULL);
    g_autofree char *indented = json_to_string(tree, TRUE),
                    *text = g_strconcat(indented, "\n", NULL);
    return wp_atomic_file_save(path, text, -1, error);
}
