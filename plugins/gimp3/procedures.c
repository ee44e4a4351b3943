/* The plug-in's entry points: a procedure for each step, and `run` and `info`. */
#include "arguments.h"
#include "core/base/install-dir.h"
#include "keeper.h"
#include "plugins/common/labels.h"
#include "plugins/gimp/extension.h"
#include "plugins/gimp/installed.h"
#include "plugins/gimp/request.h"
#include "ui/model/script.h"

#define RUN_PROCEDURE WP_PROCEDURE_PREFIX "run"
#define INFO_PROCEDURE WP_PROCEDURE_PREFIX "info"

/* The menu itself has the live filters, under the same names. */
#define SUBMENU N_("On a New Layer")

enum { STATUS, LAYER, REPORT, FIRST_FINDING };

static void start_run(void)
{
    gimp_plug_in_set_pdb_error_handler(gimp_get_plug_in(), GIMP_PDB_ERROR_HANDLER_PLUGIN);
}

/* The message may quote a file name, which can hold any bytes. */
static GimpValueArray *give_failure(GimpProcedure *procedure, const GError *error)
{
    g_autofree char *message = error ? g_utf8_make_valid(error->message, -1) : NULL;
    return gimp_procedure_new_return_values(
        procedure, wp_status_of(error),
        error ? g_error_new_literal(error->domain, error->code, message) : NULL);
}

static GimpValueArray *give_answer(GimpProcedure *procedure, const WpOp *op, WpAnswer answer)
{
    GimpValueArray *values = gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
    g_autoptr(GArray) list = answer.list;
    GIMP_VALUES_SET_LAYER(values, LAYER, answer.layer);
    GIMP_VALUES_TAKE_STRING(values, REPORT, answer.report);
    int index = FIRST_FINDING;
    if (op && wp_op_returns_number(op))
        GIMP_VALUES_SET_DOUBLE(values, index++, isnan(answer.number) ? 0 : answer.number);
    if (op && op->list)
        GIMP_VALUES_SET_DOUBLE_ARRAY(values, index, (double *)list->data, list->len);
    return values;
}

static GimpValueArray *run_filter(GimpProcedure *procedure, GimpRunMode mode, GimpImage *image,
                                  GimpDrawable **drawables, GimpProcedureConfig *config, void *op)
{
    start_run();
    g_autoptr(GError) error = NULL;
    bool is_bare = mode != GIMP_RUN_NONINTERACTIVE && wp_arguments_are_bare(config, op);
    g_autoptr(WpRecipe) given = is_bare ? NULL : wp_arguments_to_recipe(config, op, &error);
    WpSubject subject = {image, (WpItem *)drawables,
                         (int)gimp_core_object_array_get_length((GObject **)drawables)};
    WpAnswer answer;
    return !error && wp_serve((WpRequest){op, mode, subject, given}, &answer, &error)
               ? give_answer(procedure, op, answer)
               : give_failure(procedure, error);
}

static GimpValueArray *run_info(GimpProcedure *procedure, GimpProcedureConfig *config,
                                G_GNUC_UNUSED void *data)
{
    start_run();
    GimpRunMode mode = GIMP_RUN_NONINTERACTIVE;
    g_object_get(config, "run-mode", &mode, NULL);
    GimpValueArray *values = gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
    GIMP_VALUES_TAKE_STRING(values, 1, wp_serve_info(mode));
    return values;
}

/* Devices goes there too. In the menu itself it would put Tools ahead of the live filters. */
static void add_to_menu(GimpProcedure *procedure, const char *label, const WpOp *op)
{
    g_autofree char *menu = g_strconcat(WP_MENU "/", _(SUBMENU), NULL);
    g_autofree char *path =
        wp_installed_icon(gimp_procedure_get_name(procedure) + strlen(WP_PROCEDURE_PREFIX));
    g_autoptr(GFile) icon = g_file_new_for_path(path);
    gimp_procedure_set_menu_label(procedure, label);
    gimp_procedure_set_icon_file(procedure, icon);
    WpGroup groups[] = {wp_group_of(op), op ? op->second_group : WP_GROUP_NONE};
    for (size_t i = 0; i < G_N_ELEMENTS(groups) && groups[i]; i++) {
        g_autofree char *submenu = wp_group_path(menu, groups[i]);
        gimp_procedure_add_menu_path(procedure, submenu);
    }
}

static void add_return_values(GimpProcedure *procedure, const WpOp *op)
{
    gimp_procedure_add_layer_return_value(
        procedure, "layer", NULL, "The new layer, where one is made", TRUE, G_PARAM_READWRITE);
    gimp_procedure_add_string_return_value(procedure, "report", NULL, "What was done, as JSON",
                                           NULL, G_PARAM_READWRITE);
    if (op && wp_op_returns_number(op)) {
        g_autofree char *name = gimp_canonicalize_identifier(op->numbers[0]);
        gimp_procedure_add_double_return_value(procedure, name, NULL,
                                               "As in the report; 0 where that has none",
                                               -G_MAXDOUBLE, G_MAXDOUBLE, 0, G_PARAM_READWRITE);
    }
    if (op && op->list) {
        g_autofree char *columns = wp_describe_values(op);
        gimp_procedure_add_double_array_return_value(procedure, "values", NULL, columns,
                                                     G_PARAM_READWRITE);
    }
}

static GimpProcedure *new_filter(GimpPlugIn *plug_in, const char *name)
{
    const WpOp *op = wp_op_find(name + strlen(WP_PROCEDURE_PREFIX));
    GimpProcedure *procedure = gimp_image_procedure_new(plug_in, name, GIMP_PDB_PROC_TYPE_PLUGIN,
                                                        run_filter, (void *)op, NULL);
    g_autofree char *help = wp_describe_options(op);
    gimp_procedure_set_documentation(
        procedure, op ? _(op->help) : _("Run several Warpaint filters as one"), help, NULL);
    gimp_procedure_set_image_types(procedure, "*");
    if (op && op->is_bucket) /* a click has no one meaning for layers with different corners */
        gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_DRAWABLE);
    wp_arguments_add(procedure, op);
    add_return_values(procedure, op);
    if (!op || op->menu_label)
        add_to_menu(procedure, op ? _(op->menu_label) : _("_Recipe…"), op);
    return procedure;
}

static GimpProcedure *new_info(GimpPlugIn *plug_in)
{
    GimpProcedure *procedure = gimp_procedure_new(plug_in, INFO_PROCEDURE,
                                                  GIMP_PDB_PROC_TYPE_PLUGIN, run_info, NULL, NULL);
    gimp_procedure_set_documentation(procedure, _("Say which devices Warpaint can use"),
                                     WP_INFO_HELP, NULL);
    gimp_procedure_set_sensitivity_mask(procedure, GIMP_PROCEDURE_SENSITIVE_ALWAYS);
    gimp_procedure_add_enum_argument(procedure, "run-mode", NULL, "The run mode",
                                     GIMP_TYPE_RUN_MODE, GIMP_RUN_NONINTERACTIVE,
                                     G_PARAM_READWRITE);
    gimp_procedure_add_string_return_value(procedure, "info", NULL, "One fact a line", NULL,
                                           G_PARAM_READWRITE);
    add_to_menu(procedure, _("_Devices…"), NULL);
    return procedure;
}

static GimpProcedure *create_procedure(GimpPlugIn *plug_in, const char *name)
{
    GimpProcedure *procedure = g_str_equal(name, WP_EXTENSION)     ? wp_extension_new(plug_in)
                               : g_str_equal(name, INFO_PROCEDURE) ? new_info(plug_in)
                                                                   : new_filter(plug_in, name);
    gimp_procedure_set_attribution(procedure, WP_AUTHORS, WP_AUTHORS, WP_YEAR);
    return procedure;
}

static GList *query_procedures(G_GNUC_UNUSED GimpPlugIn *plug_in)
{
    GList *names = NULL;
    for (const WpOp *const *op = wp_ops; *op; op++)
        names = g_list_append(names, g_strconcat(WP_PROCEDURE_PREFIX, (*op)->name, NULL));
    names = g_list_append(names, g_strdup(RUN_PROCEDURE));
    names = g_list_append(names, g_strdup(INFO_PROCEDURE));
    return g_list_append(names, g_strdup(WP_EXTENSION));
}

/* GIMP queries again when the language changes, so the texts go to it translated. */
static gboolean set_i18n(G_GNUC_UNUSED GimpPlugIn *plug_in, G_GNUC_UNUSED const char *procedure,
                         G_GNUC_UNUSED char **domain, G_GNUC_UNUSED char **catalogues)
{
    g_autofree char *install_dir = wp_install_dir();
    wp_bind_translations(install_dir);
    return FALSE;
}

static void init_class(void *class, G_GNUC_UNUSED void *data)
{
    GimpPlugInClass *plug_in = class;
    plug_in->query_procedures = query_procedures;
    plug_in->create_procedure = create_procedure;
    plug_in->set_i18n = set_i18n;
}

GIMP_MAIN(g_type_register_static_simple(GIMP_TYPE_PLUG_IN, "WpPlugIn", sizeof(GimpPlugInClass),
                                        init_class, sizeof(GimpPlugIn), NULL, 0))
