#include "save.h"

#include <errno.h>
#include <glib/gstdio.h>

#include "core/base/error.h"
#include "core/files/atomic-file.h"

typedef struct {
    const char *suffix;
    int bits; /* of a channel, at most; more than 16 stands for floats too */
    bool has_alpha;
} Format;

/* A result that its input's format cannot hold takes the first of these that can. */
static const Format formats[] = {
    {".png", 16, true}, {".tif", 64, true},  {".tiff", 64, true}, {".xcf", 64, true},
    {".jpg", 8, false}, {".jpeg", 8, false}, {".bmp", 8, false},
};

static bool has_suffix(const char *name, const char *suffix)
{
    g_autofree char *lower_case = g_ascii_strdown(name, -1);
    return g_str_has_suffix(lower_case, suffix);
}

static bool is_tiff(const char *name)
{
    return has_suffix(name, ".tif") || has_suffix(name, ".tiff");
}

static bool holds(Format format, gint32 layer)
{
    GimpPrecision precision = gimp_image_get_precision(gimp_item_get_image(layer));
    int bits = precision <= GIMP_PRECISION_U8_GAMMA    ? 8
               : precision <= GIMP_PRECISION_U16_GAMMA ? 16
                                                       : 64;
    return bits <= format.bits && (format.has_alpha || !gimp_drawable_has_alpha(layer));
}

/* What to add to the input's name. It is added, so that a.gif and a.png get different results. */
static const char *choose_suffix(const char *name, gint32 layer)
{
    const char *first = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (!holds(formats[i], layer))
            continue;
        if (has_suffix(name, formats[i].suffix))
            return "";
        first = first ? first : formats[i].suffix;
    }
    return first;
}

static bool write_file(gint32 image, gint32 layer, const char *path)
{
    if (!is_tiff(path))
        return gimp_file_save(GIMP_RUN_NONINTERACTIVE, image, layer, path, path);

    enum { DEFLATE = 3 }; /* gimp_file_save() would not compress */
    int count = 0;
    GimpParam *values =
        gimp_run_procedure("file-tiff-save", &count, GIMP_PDB_INT32, GIMP_RUN_NONINTERACTIVE,
                           GIMP_PDB_IMAGE, image, GIMP_PDB_DRAWABLE, layer, GIMP_PDB_STRING, path,
                           GIMP_PDB_STRING, path, GIMP_PDB_INT32, DEFLATE, GIMP_PDB_END);
    bool is_saved = values[0].data.d_status == GIMP_PDB_SUCCESS;
    gimp_destroy_params(values, count);
    return is_saved;
}

/* In a folder of its own GIMP's file can have its final name, which picks the format and which some
 * formats store. It is copied from there, so that it inherits from the file that it replaces. */
static bool write_whole(gint32 image, gint32 layer, const char *path, GError **error)
{
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path),
                    *drafts = g_build_filename(folder, ".warpaint-XXXXXX", NULL);
    const char *cause = wp_path_find_obstacle(path);
    if (!cause && !g_mkdtemp(drafts))
        cause = g_strerror(errno);
    g_autoptr(GMappedFile) saved = NULL;
    if (!cause) {
        g_autofree char *spelt = g_build_filename(drafts, name, NULL),
                        *draft = wp_batch_path_for_gimp(spelt);
        if (write_file(image, layer, draft))
            saved = g_mapped_file_new(draft, FALSE, error);
        else
            cause = gimp_get_pdb_error();
        g_unlink(draft);
        g_rmdir(drafts);
    }
    if (cause)
        wp_refuse(error, _("\"%s\" cannot be saved: %s"), path, cause);
    return saved && wp_atomic_file_save(path, g_mapped_file_get_contents(saved),
                                        (gssize)g_mapped_file_get_length(saved), error);
}

/* Selections and paths need XCF, whatever format was chosen. */
static bool needs_xcf(const WpRecipe *recipe, const char *name)
{
    WpTarget target = wp_recipe_target(recipe);
    return has_suffix(name, ".xcf") || target == WP_TARGET_SELECTION || target == WP_TARGET_PATH;
}

static char *name_result(const char *input, const char *suffix)
{
    g_autofree char *stem = g_path_get_basename(input);
    char *dot = strrchr(stem, '.');
    if (suffix && dot && dot > stem)
        *dot = '\0';
    return g_strconcat(stem, suffix, NULL);
}

char *wp_batch_save(const WpBatchImage *work, const WpRecipe *recipe, const char *input,
                    WpBatchTarget where, GError **error)
{
    g_autofree char *wanted = name_result(input, where.suffix);
    bool keeps_layers = needs_xcf(recipe, wanted);
    if (!keeps_layers && is_tiff(input) && work->layer_count > 1) {
        wp_refuse(error, _("The file has several pages, and only one could be saved"));
        return NULL;
    }
    gint32 layer = keeps_layers ? gimp_image_get_active_drawable(work->image)
                                : wp_batch_image_merge(work, recipe);
    if (layer >= 0 && !keeps_layers && g_strcmp0(where.suffix, ".jpg") == 0)
        layer = gimp_image_flatten(work->image);
    if (layer < 0) {
        wp_refuse(error, "%s", gimp_get_pdb_error());
        return NULL;
    }

    const char *suffix = keeps_layers   ? has_suffix(wanted, ".xcf") ? "" : ".xcf"
                         : where.suffix ? ""
                                        : choose_suffix(input, layer);
    g_autofree char *name = g_strconcat(wanted, suffix, NULL),
                    *path = g_build_filename(where.folder, name, NULL);
    if (!wp_overwrite_guard_allows(where.guard, path, error) ||
        !write_whole(work->image, layer, path, error))
        return NULL;
    wp_overwrite_guard_add_result(where.guard, path, input);
    return g_steal_pointer(&path);
}
