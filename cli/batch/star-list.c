#include "star-list.h"

#include "core/algo/stars/stars.h"

/* A row of the step's list. */
typedef struct {
    WpStar star;
    double fits[2], sky[2];
} Row;

/* FITS counts from 1, and from the bottom. */
static void to_fits(WpStar star, int height, double place[2])
{
    place[0] = star.x + 1;
    place[1] = height - star.y;
}

static guint count_rows(const GArray *list)
{
    return list->len / (sizeof(Row) / sizeof(double));
}

static bool locate(GArray *list, const WpImageFile *source, GError **error)
{
    Row *rows = (Row *)list->data;
    g_autofree void *places = g_malloc_n(count_rows(list), sizeof rows->sky);
    double(*sky)[2] = places;
    for (guint i = 0; i < count_rows(list); i++)
        to_fits(rows[i].star, source->shape.height, sky[i]);
    bool is_located = wp_image_file_locate(source, sky, count_rows(list), error);
    for (guint i = 0; i < count_rows(list); i++) {
        to_fits(rows[i].star, source->shape.height, rows[i].fits);
        memcpy(rows[i].sky, sky[i], sizeof *sky);
    }
    return is_located;
}

/* Once a step has moved the pixels, the file's coordinates are not theirs. */
char *wp_star_list_locate(const WpResult *result, const WpImageFile *source)
{
    g_autoptr(GError) error = NULL;
    for (guint i = 0; i < result->recipe->steps->len && !result->findings[i].has_moved; i++)
        if (wp_recipe_step(result->recipe, i)->op->file_columns)
            locate(result->findings[i].list, source, error ? NULL : &error);
    return error ? g_strdup(error->message) : NULL;
}

bool wp_star_list_save_regions(const WpResult *result, int height, const char *path, GError **error)
{
    const GArray *list = wp_result_list(result);
    const Row *rows = (const Row *)list->data;
    g_autoptr(GString) text = g_string_new("# Region file format: DS9 version 4.1\nimage\n");
    for (guint i = 0; i < count_rows(list); i++) {
        double place[2];
        to_fits(rows[i].star, height, place);
        g_string_append_printf(text, "circle(%.3f,%.3f,%.2f)\n", place[0], place[1],
                               WP_APERTURE_RADIUS * rows[i].star.fwhm);
    }
    return wp_atomic_file_save(path, text->str, -1, error);
}
