#include "plugins/gimp/extension.h"

#include <stdbool.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/backend/remote/supervisor.h"
#include "keeper.h"
#include "plugins/gimp/installed.h"
#include "plugins/gimp/orphans.h"

/* In a plug-in. */
static bool has_orphans;

static GimpValueArray *give_address(GimpProcedure *procedure,
                                    G_GNUC_UNUSED GimpProcedureConfig *config, void *supervisor)
{
    GimpValueArray *values = gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
    GIMP_VALUES_SET_STRING(values, 1, wp_supervisor_address(supervisor));
    return values;
}

static GimpValueArray *note_orphan(GimpProcedure *procedure, GimpProcedureConfig *config,
                                   G_GNUC_UNUSED void *data)
{
    int process = 0, item = 0;
    g_object_get(config, "process", &process, "item", &item, NULL);
    wp_orphans_note(process, item);
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
}

static GimpProcedure *new_private(GimpPlugIn *plug_in, const char *name, GimpPDBProcType type,
                                  GimpRunFunc run, void *data)
{
    GimpProcedure *procedure = gimp_procedure_new(plug_in, name, type, run, data, NULL);
    gimp_procedure_set_documentation(procedure, WP_PRIVATE, NULL, NULL);
    return procedure;
}

static void offer_procedures(GimpPlugIn *plug_in, WpSupervisor *supervisor)
{
    g_autoptr(GimpProcedure) address = new_private(
        plug_in, WP_ADDRESS_PROCEDURE, GIMP_PDB_PROC_TYPE_TEMPORARY, give_address, supervisor);
    gimp_procedure_add_string_return_value(address, "address", NULL, "Of the engine's socket", NULL,
                                           G_PARAM_READWRITE);
    gimp_plug_in_add_temp_procedure(plug_in, address);

    g_autoptr(GimpProcedure) orphan =
        new_private(plug_in, WP_ORPHAN_PROCEDURE, GIMP_PDB_PROC_TYPE_TEMPORARY, note_orphan, NULL);
    gimp_procedure_add_int_argument(orphan, "process", NULL, "The plug-in's", 0, G_MAXINT, 0,
                                    G_PARAM_READWRITE);
    gimp_procedure_add_int_argument(orphan, "item", NULL, "A loose one; -1 to sign off",
                                    WP_SIGN_OFF, G_MAXINT, WP_SIGN_OFF, G_PARAM_READWRITE);
    gimp_plug_in_add_temp_procedure(plug_in, orphan);
}

/* Returns only where the engine is switched off, or cannot be kept. */
static GimpValueArray *keep(GimpProcedure *procedure, G_GNUC_UNUSED GimpProcedureConfig *config,
                            G_GNUC_UNUSED void *data)
{
    g_autofree char *folder = wp_installed_path(NULL);
    WpSupervisor *supervisor = wp_supervisor_new_if_wanted(folder);
    if (supervisor)
        offer_procedures(gimp_get_plug_in(), supervisor);
    gimp_procedure_persistent_ready(procedure);
    if (supervisor) {
        prctl(PR_SET_NAME, WP_KEEPER_PROCESS);
        gimp_plug_in_persistent_enable(gimp_get_plug_in());
        g_main_loop_run(g_main_loop_new(NULL, FALSE));
    }
    return gimp_procedure_new_return_values(procedure, GIMP_PDB_SUCCESS, NULL);
}

GimpProcedure *wp_extension_new(GimpPlugIn *plug_in)
{
    return new_private(plug_in, WP_EXTENSION, GIMP_PDB_PROC_TYPE_PERSISTENT, keep, NULL);
}

/* NULL where the extension is not running. */
static GimpValueArray *call(const char *name, const char *first_argument, ...)
{
    if (!gimp_pdb_procedure_exists(gimp_get_pdb(), name))
        return NULL;
    va_list arguments;
    va_start(arguments, first_argument);
    GimpValueArray *values = gimp_procedure_run_valist(
        gimp_pdb_lookup_procedure(gimp_get_pdb(), name), first_argument, arguments);
    va_end(arguments);
    if (GIMP_VALUES_GET_ENUM(values, 0) != GIMP_PDB_SUCCESS)
        g_clear_pointer(&values, gimp_value_array_unref);
    return values;
}

char *wp_extension_address(void)
{
    GimpValueArray *values = call(WP_ADDRESS_PROCEDURE, NULL);
    char *address = values ? GIMP_VALUES_DUP_STRING(values, 1) : NULL;
    g_clear_pointer(&values, gimp_value_array_unref);
    return address;
}

static void tell_of_orphan(int item)
{
    GimpValueArray *values = call(WP_ORPHAN_PROCEDURE, "process", getpid(), "item", item, NULL);
    has_orphans = values != NULL;
    g_clear_pointer(&values, gimp_value_array_unref);
}

void wp_extension_watch_orphan(WpItem item)
{
    tell_of_orphan(gimp_item_get_id(item));
}

void wp_extension_sign_off(void)
{
    if (has_orphans)
        tell_of_orphan(WP_SIGN_OFF);
}
