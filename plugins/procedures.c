/* The plug-in's entry points: a procedure for each operation, and `run` and `info`. */
#include <libgimp/gimp.h>

#include "call.h"

#define PREFIX "plug-in-warpaint-"
#define AUTHORS "The Warpaint contributors"
#define YEAR "2026"

enum { RUN_MODE, IMAGE, DRAWABLE, COMMON_ARGUMENTS };
enum { MAX_RETURNS = 5 };

static const GimpParamDef common_arguments[COMMON_ARGUMENTS] = {
    {GIMP_PDB_INT32, "run-mode", "The run mode { RUN-NONINTERACTIVE (1) }"},
    {GIMP_PDB_IMAGE, "image", "The image"},
    {GIMP_PDB_DRAWABLE, "drawable", "A layer, group, mask or channel of the image"},
};

/* Script-Fu runs out of memory near 50,000. The report has the whole list. */
enum { MAX_LIST_VALUES = 40000 };

static const GimpParamDef kernel_arguments[] = {
    {GIMP_PDB_INT32, "width", "The kernel's width"},
    {GIMP_PDB_INT32, "count", "The number of values; 0 to use kernel= in the options"},
    {GIMP_PDB_FLOATARRAY, "values", "The kernel, row by row"},
};

/* `op` is NULL for `run`. */
static GArray *own_arguments(const WpOp *op)
{
    GArray *arguments = g_array_new(FALSE, FALSE, sizeof(GimpParamDef));
    for (int i = 0; op && op->arguments[i]; i++) {
        const WpParam *param = &op->params[wp_params_find(op->params, op->arguments[i])];
        GimpParamDef number = {param->type == WP_PARAM_INT ? GIMP_PDB_INT32 : GIMP_PDB_FLOAT,
                               (char *)param->name, (char *)param->help};
        if (param->type == WP_PARAM_KERNEL)
            g_array_append_vals(arguments, kernel_arguments, G_N_ELEMENTS(kernel_arguments));
        else
            g_array_append_val(arguments, number);
    }
    return arguments;
}

static void install(const WpOp *op, const char *blurb, GString *help, const char *options_help)
{
    g_autoptr(GArray) arguments = own_arguments(op);
    GimpParamDef options = {GIMP_PDB_STRING, "options", (char *)options_help};
    g_array_prepend_vals(arguments, common_arguments, COMMON_ARGUMENTS);
    g_array_append_val(arguments, options);

    GimpParamDef returns[MAX_RETURNS] = {
        {GIMP_PDB_LAYER, "layer", "The new layer, or -1 where none is made"}};
    int count = 1;
    if (op && op->numbers[0])
        returns[count++] =
            (GimpParamDef){GIMP_PDB_FLOAT, (char *)op->numbers[0], "As in the report"};
    g_autofree char *columns = op && op->list ? g_strjoinv(", ", (char **)op->columns) : NULL;
    if (columns) {
        returns[count++] = (GimpParamDef){GIMP_PDB_INT32, "count", "The number of values"};
        returns[count++] = (GimpParamDef){GIMP_PDB_FLOATARRAY, "values", columns};
    }
    returns[count++] = (GimpParamDef){GIMP_PDB_STRING, "report", "What was done, as JSON"};

    g_string_append(help, "\nOptions of the job:\n");
    wp_params_append_help(wp_job_params, help);
    g_autofree char *name = g_strconcat(PREFIX, op ? op->name : "run", NULL);
    gimp_install_procedure(name, blurb, help->str, AUTHORS, AUTHORS, YEAR, NULL, "*", GIMP_PLUGIN,
                           (int)arguments->len, count, (GimpParamDef *)arguments->data, returns);
}

static void append_step_help(const WpOp *op, GString *help)
{
    g_string_append_printf(help, op->params->name ? "\nOptions of %s:\n" : "\n%s has no options.\n",
                           op->name);
    wp_params_append_help(op->params, help);
}

static void install_op(const WpOp *op)
{
    g_autoptr(GString) help = g_string_new(op->help);
    g_string_append(help, ", and put the result on a new layer.\n");
    append_step_help(op, help);
    install(op, op->help, help, "key=value words; may be empty");
}

static void install_run(void)
{
    g_autoptr(GString) help =
        g_string_new("A bare word starts a step, and key=value sets an option "
                     "of that step or of the job.\n");
    for (const WpOp *const *op = wp_ops; *op; op++)
        append_step_help(*op, help);
    install(NULL, "Run several Warpaint filters as one", help,
            "A recipe, such as: blur sigma=1.5 sobel gain=2");
}

static void query(void)
{
    for (const WpOp *const *op = wp_ops; *op; op++)
        if ((*op)->arguments)
            install_op(*op);
    install_run();

    static const GimpParamDef info = {GIMP_PDB_STRING, "info", "One fact a line"};
    gimp_install_procedure(
        PREFIX "info", "Say which devices Warpaint can use",
        "Gives the version, the GPUs, their driver and cuFFT, or why no GPU is in use.", AUTHORS,
        AUTHORS, YEAR, NULL, NULL, GIMP_PLUGIN, 1, 1, common_arguments, &info);
}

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
    g_autoptr(GArray) own = own_arguments(op);
    int wanted = COMMON_ARGUMENTS + (int)own->len + 1;
    if (op && count == COMMON_ARGUMENTS &&
        arguments[RUN_MODE].data.d_int32 != GIMP_RUN_NONINTERACTIVE)
        return wp_recipe_for_op(op, NULL, "", error);
    if (count != wanted) {
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("The procedure takes %d arguments, not %d"),
                    wanted, count);
        return NULL;
    }

    const char *options = arguments[count - 1].data.d_string;
    options = options ? options : "";
    return op ? read_step(op, arguments + COMMON_ARGUMENTS, (int)own->len, options, error)
              : wp_recipe_parse(options, error);
}

static WpEngine *start_engine(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : ".");
    return wp_engine_new(folder);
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
    if (op && op->numbers[0])
        out[count++] = (GimpParam){GIMP_PDB_FLOAT, {.d_float = answer.number}};
    if (op && op->list) {
        guint most = MAX_LIST_VALUES / wp_op_count_columns(op) * wp_op_count_columns(op);
        out[count++] = (GimpParam){GIMP_PDB_INT32, {.d_int32 = (int)MIN(answer.list->len, most)}};
        out[count++] =
            (GimpParam){GIMP_PDB_FLOATARRAY, {.d_floatarray = (double *)answer.list->data}};
    }
    out[count++] = text_value(answer.report);
    return count;
}

static void run(const char *name, int count, const GimpParam *arguments, int *value_count,
                GimpParam **values)
{
    static GimpParam out[1 + MAX_RETURNS];
    *values = out;
    *value_count = 2;
    out[0] = (GimpParam){GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
    gimp_plugin_enable_precision();
    gimp_plugin_set_pdb_error_handler(GIMP_PDB_ERROR_HANDLER_PLUGIN);

    g_autoptr(WpEngine) engine = start_engine();
    if (g_str_equal(name, PREFIX "info")) {
        out[1] = text_value(wp_engine_describe(engine));
        return;
    }

    g_autoptr(GError) error = NULL;
    const WpOp *op = wp_op_find(name + strlen(PREFIX));
    g_autoptr(WpRecipe) recipe = read_recipe(op, count, arguments, &error);
    bool is_watched = arguments[RUN_MODE].data.d_int32 != GIMP_RUN_NONINTERACTIVE;
    WpAnswer answer;
    if (!recipe ||
        !wp_call(engine, arguments[IMAGE].data.d_image, arguments[DRAWABLE].data.d_drawable, recipe,
                 is_watched, &answer, &error)) {
        bool callers_fault = g_error_matches(error, WP_ERROR, WP_ERROR_INPUT);
        out[0].data.d_status = callers_fault ? GIMP_PDB_CALLING_ERROR : GIMP_PDB_EXECUTION_ERROR;
        out[1] = text_value(g_strdup(error->message));
        return;
    }

    *value_count = 1 + give_answer(op, answer, out + 1);
}

const GimpPlugInInfo PLUG_IN_INFO = {NULL, NULL, query, run};

MAIN()
