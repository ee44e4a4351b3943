#include "query.h"

#include "keeper.h"
#include "plugins/common/labels.h"
#include "plugins/gimp/installed.h"
#include "plugins/gimp/request.h"
#include "plugins/gimp2/batch/procedure.h"

static const GimpParamDef common_arguments[WP_COMMON_ARGUMENTS] = {
    {GIMP_PDB_INT32, "run-mode",
     "The run mode { RUN-INTERACTIVE (0), RUN-NONINTERACTIVE (1), RUN-WITH-LAST-VALS (2) }"},
    {GIMP_PDB_IMAGE, "image", "The image"},
    {GIMP_PDB_DRAWABLE, "drawable", "A layer, group, mask or channel of the image"},
};

static const GimpParamDef kernel_arguments[] = {
    {GIMP_PDB_INT32, "width", "The kernel's width"},
    {GIMP_PDB_INT32, "count", "The number of values; 0 to use kernel= in the options"},
    {GIMP_PDB_FLOATARRAY, "values", "The kernel, row by row"},
};

GArray *wp_own_arguments(const WpOp *op)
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

static void add_to_menu(const char *name, const WpOp *op)
{
    g_autofree char *procedure = g_strconcat(WP_PROCEDURE_PREFIX, name, NULL),
                    *icon = wp_installed_icon(name);
    WpGroup groups[] = {wp_group_of(op), op ? op->second_group : WP_GROUP_NONE};
    for (size_t i = 0; i < G_N_ELEMENTS(groups) && groups[i]; i++) {
        g_autofree char *submenu = g_strconcat(WP_MENU "/", wp_group_labels[groups[i]], NULL);
        gimp_plugin_menu_register(procedure, submenu);
    }
    gimp_plugin_icon_register(procedure, GIMP_ICON_TYPE_IMAGE_FILE, (const guint8 *)icon);
}

static void install(const WpOp *op, const char *blurb, const char *options_help)
{
    g_autoptr(GArray) arguments = wp_own_arguments(op);
    GimpParamDef options = {GIMP_PDB_STRING, "options", (char *)options_help};
    g_array_prepend_vals(arguments, common_arguments, WP_COMMON_ARGUMENTS);
    g_array_append_val(arguments, options);

    GimpParamDef returns[WP_MAX_RETURNS] = {
        {GIMP_PDB_LAYER, "layer", "The new layer, or -1 where none is made"}};
    int count = 1;
    if (op && wp_op_returns_number(op))
        returns[count++] =
            (GimpParamDef){GIMP_PDB_FLOAT, (char *)op->numbers[0], "As in the report"};
    g_autofree char *columns = op && op->list ? wp_describe_values(op) : NULL;
    if (columns) {
        returns[count++] = (GimpParamDef){GIMP_PDB_INT32, "count", "The number of values"};
        returns[count++] = (GimpParamDef){GIMP_PDB_FLOATARRAY, "values", columns};
    }
    returns[count++] = (GimpParamDef){GIMP_PDB_STRING, "report", "What was done, as JSON"};

    g_autofree char *help = wp_describe_options(op);
    g_autofree char *name = g_strconcat(WP_PROCEDURE_PREFIX, op ? op->name : "run", NULL);
    gimp_install_procedure(name, blurb, help, WP_AUTHORS, WP_AUTHORS, WP_YEAR,
                           op ? op->menu_label : N_("_Recipe…"), "*", GIMP_PLUGIN,
                           (int)arguments->len, count, (GimpParamDef *)arguments->data, returns);
    add_to_menu(op ? op->name : "run", op);
}

void wp_query(void)
{
    g_autofree char *catalogues = wp_installed_path("locale");
    gimp_plugin_domain_register(GETTEXT_PACKAGE, catalogues);
    for (int group = WP_GROUP_NONE + 1; group <= WP_GROUP_TOOLS; group++)
        gimp_plugin_menu_branch_register(WP_MENU, wp_group_labels[group]);
    for (const WpOp *const *op = wp_ops; *op; op++)
        if ((*op)->arguments)
            install(*op, (*op)->help, "key=value words; may be empty");
    install(NULL, N_("Run several Warpaint filters as one"),
            "A recipe, such as: blur sigma=1.5 sobel gain=2");
    wp_extension_query();
    wp_batch_query();
    add_to_menu("batch", NULL);

    static const GimpParamDef info = {GIMP_PDB_STRING, "info", "One fact a line"};
    gimp_install_procedure(WP_PROCEDURE_PREFIX "info", N_("Say which devices Warpaint can use"),
                           WP_INFO_HELP, WP_AUTHORS, WP_AUTHORS, WP_YEAR, N_("_Devices…"), NULL,
                           GIMP_PLUGIN, 1, 1, common_arguments, &info);
    add_to_menu("info", NULL);
}
