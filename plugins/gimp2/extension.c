#include "plugins/gimp/extension.h"

#include <stdbool.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/backend/remote/supervisor.h"
#include "keeper.h"
#include "plugins/gimp/installed.h"
#include "plugins/gimp/orphans.h"

static WpSupervisor *supervisor;

/* In a plug-in. */
static bool has_orphans;

void wp_extension_query(void)
{
    gimp_install_procedure(WP_EXTENSION, WP_PRIVATE, "Keeps CUDA started between calls.", "", "",
                           "", NULL, NULL, GIMP_EXTENSION, 0, 0, NULL, NULL);
}

static void give_address(G_GNUC_UNUSED const char *name, G_GNUC_UNUSED int count,
                         G_GNUC_UNUSED const GimpParam *arguments, int *value_count,
                         GimpParam **values)
{
    static GimpParam out[] = {{GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}},
                              {.type = GIMP_PDB_STRING}};
    out[1].data.d_string = (char *)wp_supervisor_address(supervisor);
    *values = out;
    *value_count = G_N_ELEMENTS(out);
}

static void note_orphan(G_GNUC_UNUSED const char *name, int count, const GimpParam *arguments,
                        int *value_count, GimpParam **values)
{
    static GimpParam status = {GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
    *values = &status;
    *value_count = 1;
    if (count == 2)
        wp_orphans_note(arguments[0].data.d_int32, arguments[1].data.d_int32);
}

void wp_extension_run(void)
{
    static const GimpParamDef address = {GIMP_PDB_STRING, "address", "Of the engine's socket"};
    static const GimpParamDef orphan[] = {{GIMP_PDB_INT32, "process", "The plug-in's"},
                                          {GIMP_PDB_INT32, "item", "A loose one; -1 to sign off"}};
    g_autofree char *folder = wp_installed_path(NULL);
    supervisor = wp_supervisor_new_if_wanted(folder);
    if (!supervisor) {
        gimp_extension_ack();
        return;
    }
    prctl(PR_SET_NAME, WP_KEEPER_PROCESS);
    gimp_install_temp_proc(WP_ADDRESS_PROCEDURE, WP_PRIVATE, "", "", "", "", NULL, NULL,
                           GIMP_TEMPORARY, 0, 1, NULL, &address, give_address);
    gimp_install_temp_proc(WP_ORPHAN_PROCEDURE, WP_PRIVATE, "", "", "", "", NULL, NULL,
                           GIMP_TEMPORARY, G_N_ELEMENTS(orphan), 0, orphan, NULL, note_orphan);
    gimp_extension_ack();
    gimp_extension_enable();
    g_main_loop_run(g_main_loop_new(NULL, FALSE));
}

char *wp_extension_address(void)
{
    int count = 0;
    GimpParam *values = gimp_run_procedure(WP_ADDRESS_PROCEDURE, &count, GIMP_PDB_END);
    bool answers = values[0].data.d_status == GIMP_PDB_SUCCESS;
    char *address = answers ? g_strdup(values[1].data.d_string) : NULL;
    gimp_destroy_params(values, count);
    return address;
}

void wp_extension_watch_orphan(WpItem item)
{
    int count = 0;
    GimpParam *values = gimp_run_procedure(WP_ORPHAN_PROCEDURE, &count, GIMP_PDB_INT32, getpid(),
                                           GIMP_PDB_INT32, item, GIMP_PDB_END);
    has_orphans = values[0].data.d_status == GIMP_PDB_SUCCESS;
    gimp_destroy_params(values, count);
}

void wp_extension_sign_off(void)
{
    if (has_orphans)
        wp_extension_watch_orphan(WP_SIGN_OFF);
}
