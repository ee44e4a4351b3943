#include "paths.h"

enum { ENDS = 2, POINTS_AN_ANCHOR = 3 };

/* Paths lie on the canvas, and count from a pixel's corner. Each handle stays on its anchor. */
static void add_stroke(WpItem path, const WpSource *source, const double *ends)
{
    double points[ENDS * POINTS_AN_ANCHOR][2];
    for (int i = 0; i < ENDS * POINTS_AN_ANCHOR; i++) {
        const double *end = &ends[i / POINTS_AN_ANCHOR * 2];
        points[i][0] = end[0] + source->area.x + 0.5;
        points[i][1] = end[1] + source->area.y + 0.5;
    }
    gimp_path_stroke_new_from_points(path, GIMP_PATH_STROKE_TYPE_BEZIER,
                                     sizeof points / sizeof(double), points[0], FALSE);
}

GArray *wp_paths_new(const WpSource *source, const WpResult *result)
{
    const GArray *list = wp_result_list(result);
    const char *chosen = result->recipe->job.values[WP_JOB_NAME].text;
    guint columns = wp_op_count_columns(wp_recipe_listing_op(result->recipe));
    GArray *paths = g_array_new(FALSE, FALSE, sizeof(WpItem));
    for (guint at = 0; at < list->len; at += columns) {
        g_autofree char *name =
            chosen ? g_strdup_printf("%s %u", chosen, paths->len + 1)
                   : g_strdup_printf(_("%s – Line %u"), source->name, paths->len + 1);
        WpItem path = gimp_path_new(source->image, name);
        add_stroke(path, source, &g_array_index(list, double, at + columns - 2 * ENDS));
        gimp_item_set_visible(path, TRUE);
        g_array_append_val(paths, path);
    }
    return paths;
}
