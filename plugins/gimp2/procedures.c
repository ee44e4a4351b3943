/* The plug-in's entry points: a procedure for each operation, and `run` and `info`. */
#include "core/base/install-dir.h"
#include "failure.h"
#include "keeper.h"
#include "plugins/gimp/extension.h"
#include "plugins/gimp/installed.h"
#include "plugins/gimp2/batch/procedure.h"
#include "query.h"

static WpRecipe *read_step(const WpOp *op, const GimpParam *own, int count, const char *options,
                           GError **error)
{
    g_autofree double *numbers = g_new(double, count);
    const GimpParam *kernel = NULL;
    for (int i = 0, used = 0; i < count; i++) {
        if (i + 2 < count && own[i + 2].type == GIMP_PDB_FLOATARRAY) {
            kernel = &own[i];
            i += 2;
        } else {
            numbers[used++] =
                own[i].type == GIMP_PDB_INT32 ? own[i].data.d_int32 : own[i].data.d_float;
        }
    }
    g_autoptr(WpRecipe) recipe = wp_recipe_for_op(op, numbers, options, error);
    if (recipe && kernel && kernel[1].data.d_int32 != 0 &&
        !wp_recipe_set_kernel(recipe, kernel[0].data.d_int32, kernel[1].data.d_int32,
                              kernel[2].data.d_floatarray, error))
        return NULL;
    return g_steal_pointer(&recipe);
}

/* GIMP checks the arguments' types, but not their number. */
static WpRecipe *read_recipe(const WpOp *op, int count, const GimpParam *arguments, GError **error)
{
    g_autoptr(GArray) own = wp_own_arguments(op);
    int wanted = WP_COMMON_ARGUMENTS + (int)own->len + 1;
    if (count != wanted) {
        wp_refuse(error, _("The procedure takes %d arguments, not %d"), wanted, count);
        return NULL;
    }

    const char *options = arguments[count - 1].data.d_string;
    options = options ? options : "";
    return op ? read_step(op, arguments + WP_COMMON_ARGUMENTS, (int)own->len, options, error)
              : wp_recipe_parse(options, error);
}

/* Not while GIMP queries, since it keeps those texts for every language. */
static void start_translating(void)
{
    g_autofree char *install_dir = wp_install_dir();
    wp_bind_translations(install_dir);
}

static GimpParam text_value(char *text)
{
    return (GimpParam){GIMP_PDB_STRING, {.d_string = text}};
}

/* Returns how many values it set. The process ends soon, so they are never freed. */
static int give_answer(const WpOp *op, WpAnswer answer, GimpParam *out)
{
    int count = 0;
    out[count++] = (GimpParam){GIMP_PDB_LAYER, {.d_layer = answer.layer}};
    if (op && wp_op_returns_number(op))
        out[count++] = (GimpParam){GIMP_PDB_FLOAT, {.d_float = answer.number}};
    if (op && op->list) {
        out[count++] = (GimpParam){GIMP_PDB_INT32, {.d_int32 = (int)answer.list->len}};
        out[count++] =
            (GimpParam){GIMP_PDB_FLOATARRAY, {.d_floatarray = (double *)answer.list->data}};
    }
    out[count++] = text_value(answer.report);
    return count;
}

/* `out` starts with a status of success. Returns how many values it holds in the end. */
static int run_filter(const char *name, int count, const GimpParam *arguments, GimpParam *out)
{
    GimpRunMode mode = count > 0 ? arguments[WP_RUN_MODE].data.d_int32 : GIMP_RUN_NONINTERACTIVE;
    if (g_str_equal(name, WP_PROCEDURE_PREFIX "info")) {
        out[1] = text_value(wp_serve_info(mode));
        return 2;
    }

    g_autoptr(GError) error = NULL;
    const WpOp *op = wp_op_find(name + strlen(WP_PROCEDURE_PREFIX));
    bool is_bare = count == WP_COMMON_ARGUMENTS && mode != GIMP_RUN_NONINTERACTIVE;
    g_autoptr(WpRecipe) given = is_bare ? NULL : read_recipe(op, count, arguments, &error);
    if (error)
        return wp_give_failure(error, out);
    WpSubject subject = {arguments[WP_IMAGE].data.d_image, &arguments[WP_DRAWABLE].data.d_drawable,
                         1};
    WpAnswer answer;
    if (wp_serve((WpRequest){op, mode, subject, given}, &answer, &error))
        return 1 + give_answer(op, answer, out + 1);
    out[0].data.d_status = GIMP_PDB_CANCEL;
    return error ? wp_give_failure(error, out) : 1;
}

static void run(const char *name, int count, const GimpParam *arguments, int *value_count,
                GimpParam **values)
{
    static GimpParam out[1 + WP_MAX_RETURNS];
    *values = out;
    *value_count = 1;
    out[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
    gimp_plugin_enable_precision();
    gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);
    start_translating();
    if (g_str_equal(name, WP_EXTENSION))
        wp_extension_run();
    else if (g_str_equal(name, WP_BATCH_PROCEDURE))
        *value_count = wp_batch_run(count, arguments, out);
    else
        *value_count = run_filter(name, count, arguments, out);
}

const GimpPlugInInfo PLUG_IN_INFO = {NULL, NULL, wp_query, run};

MAIN()
