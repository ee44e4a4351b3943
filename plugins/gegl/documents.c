/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for RTLD_DEFAULT */
#define _GNU_SOURCE

#include "documents.h"

#include <dlfcn.h>

/* libgimpbase has both symbols. A GIMP that does not tell its version counts as a later one. */
static bool has_gimp3(void)
{
    const guint *version = dlsym(RTLD_DEFAULT, "gimp_major_version");
    return version ? *version > 2 : dlsym(RTLD_DEFAULT, "gimp_directory") != NULL;
}

/* Only its plug-ins link libgimp, and their graphs are their own. */
bool wp_gegl_is_in_documents(void)
{
    return has_gimp3() && !dlsym(RTLD_DEFAULT, "gimp_main");
}

const char *wp_gegl_drop_report_file(WpRecipe *recipe)
{
    if (!recipe->job.values[WP_JOB_REPORT].text || !has_gimp3())
        return NULL;
    wp_options_change(&recipe->job, WP_JOB_REPORT, NULL, NULL);
    return _(
        "report= is ignored: in GIMP 3 a filter is saved with the image, so it writes no file");
}

static bool names_kernel_file(const WpOptions *options)
{
    for (int i = 0; options->params[i].name; i++)
        if (options->params[i].type == WP_PARAM_KERNEL && options->values[i].text &&
            g_str_has_prefix(options->values[i].text, WP_KERNEL_FILE))
            return true;
    return false;
}

bool wp_gegl_check_kernel_files(const WpRecipe *recipe, GError **error)
{
    for (guint i = 0; i < recipe->steps->len; i++) {
        if (names_kernel_file(&wp_recipe_step(recipe, i)->options) && has_gimp3())
            return wp_refuse(error,
                             _("kernel=file: is refused: in GIMP 3 a filter is saved with the "
                               "image, so it reads no file; give the kernel's numbers"));
    }
    return true;
}

/* GIMP gives each filter a graph of its own, and merges it by writing that graph's output. */
bool wp_gegl_is_being_merged(GeglNode *node, const Babl *format)
{
    GeglNode *filter = wp_gegl_is_in_documents() ? gegl_node_get_parent(node) : NULL;
    if (!filter || !gegl_node_has_pad(filter, "output"))
        return false;
    g_autofree GeglNode **consumers = NULL;
    for (int i = gegl_node_get_consumers(filter, "output", &consumers, NULL); i-- > 0;) {
        g_autoptr(GeglBuffer) buffer = NULL;
        if (g_strcmp0(gegl_node_get_operation(consumers[i]), "gegl:write-buffer") == 0)
            gegl_node_get(consumers[i], "buffer", &buffer, NULL);
        if (buffer && gegl_buffer_get_format(buffer) == format)
            return true;
    }
    return false;
}
