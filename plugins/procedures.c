/* The plug-in's entry points: a procedure for each operation, and `run` and `info`. */
#include <libgimp/gimp.h>

#include "call.h"

#define PREFIX "plug-in-warpaint-"
#define AUTHORS "The Warpaint contributors"
#define YEAR "2026"

enum { RUN_MODE, IMAGE, DRAWABLE, COMMON_ARGUMENTS };

static const GimpParamDef common_arguments[COMMON_ARGUMENTS] = {
    {GIMP_PDB_INT32, "run-mode", "The run mode { RUN-NONINTERACTIVE (1) }"},
    {GIMP_PDB_IMAGE, "image", "The image"},
    {GIMP_PDB_DRAWABLE, "drawable", "A layer, group, mask or channel of the image"},
};

static int count_own_arguments(const WpOp *op)
{
    return op ? (int)g_strv_length((char **)op->arguments) : 0;
}

static void install(const char *suffix, const char *blurb, GString *help, GArray *own_arguments,
                    const char *options_help)
{
    static const GimpParamDef returns[] = {
        {GIMP_PDB_LAYER, "layer", "The new layer, or -1 where none is made"},
        {GIMP_PDB_STRING, "report", "What was done, as JSON"},
    };
    GimpParamDef options = {GIMP_PDB_STRING, "options", (char *)options_help};
    g_array_prepend_vals(own_arguments, common_arguments, COMMON_ARGUMENTS);
    g_array_append_val(own_arguments, options);

    g_string_append(help, "\nOptions of the job:\n");
    wp_params_append_help(wp_job_params, help);
    g_autofree char *name = g_strconcat(PREFIX, suffix, NULL);
    gimp_install_procedure(name, blurb, help->str, AUTHORS, AUTHORS, YEAR, NULL, "*", GIMP_PLUGIN,
                           (int)own_arguments->len, G_N_ELEMENTS(returns),
                           (GimpParamDef *)own_arguments->data, returns);
}

static void append_step_help(const WpOp *op, GString *help)
{
    g_string_append_printf(help, "\nOptions of %s:\n", op->name);
    wp_params_append_help(op->params, help);
}

static void install_op(const WpOp *op)
{
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(GimpParamDef));
    for (const char *const *name = op->arguments; *name; name++) {
        const WpParam *param = &op->params[wp_params_find(op->params, *name)];
        GimpParamDef argument = {param->type == WP_PARAM_INT ? GIMP_PDB_INT32 : GIMP_PDB_FLOAT,
                                 (char *)param->name, (char *)param->help};
        g_array_append_val(arguments, argument);
    }
    g_autoptr(GString) help = g_string_new(op->help);
    g_string_append(help, ", and put the result on a new layer.\n");
    append_step_help(op, help);
    install(op->name, op->help, help, arguments, "key=value words; may be empty");
}

static void install_run(void)
{
    g_autoptr(GArray) arguments = g_array_new(FALSE, FALSE, sizeof(GimpParamDef));
    g_autoptr(GString) help =
        g_string_new("A bare word starts a step, and key=value sets an option "
                     "of that step or of the job.\n");
    for (const WpOp *const *op = wp_ops; *op; op++)
        append_step_help(*op, help);
    install("run", "Run several Warpaint filters as one", help, arguments,
            "A recipe, such as: blur sigma=1.5 sobel gain=2");
}

static void query(void)
{
    for (const WpOp *const *op = wp_ops; *op; op++)
        install_op(*op);
    install_run();

    static const GimpParamDef info = {GIMP_PDB_STRING, "info", "One fact a line"};
    gimp_install_procedure(PREFIX "info", "Say which devices Warpaint can use",
                           "Gives the version, the GPUs and their driver, or why no GPU is in use.",
                           AUTHORS, AUTHORS, YEAR, NULL, NULL, GIMP_PLUGIN, 1, 1, common_arguments,
                           &info);
}

/* `op` is NULL for `run`. GIMP checks the arguments' types, but not their number. */
static WpRecipe *read_recipe(const WpOp *op, int count, const GimpParam *arguments, GError **error)
{
    int own = count_own_arguments(op), wanted = COMMON_ARGUMENTS + own + 1;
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
    if (!op)
        return wp_recipe_parse(options, error);
    g_autofree double *numbers = g_new(double, own);
    for (int i = 0; i < own; i++) {
        const GimpParam *argument = &arguments[COMMON_ARGUMENTS + i];
        numbers[i] =
            argument->type == GIMP_PDB_INT32 ? argument->data.d_int32 : argument->data.d_float;
    }
    return wp_recipe_for_op(op, numbers, options, error);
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

static void run(const char *name, int count, const GimpParam *arguments, int *value_count,
                GimpParam **values)
{
    static GimpParam out[3];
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
    gint32 layer = -1;
    g_autoptr(WpRecipe) recipe =
        read_recipe(wp_op_find(name + strlen(PREFIX)), count, arguments, &error);
    char *report = recipe ? wp_call(engine, arguments[IMAGE].data.d_image,
                                    arguments[DRAWABLE].data.d_drawable, recipe, &layer, &error)
                          : NULL;
    if (!report) {
        bool callers_fault = g_error_matches(error, WP_ERROR, WP_ERROR_INPUT);
        out[0].data.d_status = callers_fault ? GIMP_PDB_CALLING_ERROR : GIMP_PDB_EXECUTION_ERROR;
        out[1] = text_value(g_strdup(error->message));
        return;
    }

    if (arguments[RUN_MODE].data.d_int32 != GIMP_RUN_NONINTERACTIVE)
        gimp_displays_flush();
    out[1] = (GimpParam){GIMP_PDB_LAYER, {.d_layer = layer}};
    out[2] = text_value(report);
    *value_count = 3;
}

const GimpPlugInInfo PLUG_IN_INFO = {NULL, NULL, query, run};

MAIN()
