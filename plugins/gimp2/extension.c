#include "extension.h"

#include <signal.h>
#include <stdbool.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "core/backend/remote/supervisor.h"
#include "installed.h"

#define ADDRESS_PROCEDURE WP_EXTENSION "-address"
#define MIND_PROCEDURE WP_EXTENSION "-mind"
#define PRIVATE "Private to Warpaint, and may change"

enum { POLL_MILLISECONDS = 100, NO_ITEM = -1 };

typedef struct {
    pid_t process;
    gint32 item;
} Charge;

static WpSupervisor *supervisor;
static GArray *charges;
static guint timer;

/* In a plug-in. */
static bool has_charges;

void wp_extension_query(void)
{
    gimp_install_procedure(WP_EXTENSION, PRIVATE, "Keeps CUDA started between calls.", "", "", "",
                           NULL, NULL, GIMP_EXTENSION, 0, 0, NULL, NULL);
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

/* GIMP refuses to delete an item that has ever been part of an image. Charges can come and go
 * during a call to it. */
static gboolean tidy_up(G_GNUC_UNUSED void *data)
{
    for (guint i = 0; i < charges->len;) {
        Charge charge = g_array_index(charges, Charge, i);
        if (kill(charge.process, 0) == 0) {
            i++;
            continue;
        }
        g_array_remove_index_fast(charges, i);
        if (gimp_item_is_valid(charge.item))
            gimp_item_delete(charge.item);
    }
    if (charges->len == 0)
        timer = 0;
    return timer != 0;
}

static void drop_charges(pid_t process)
{
    for (guint i = charges->len; i-- > 0;)
        if (g_array_index(charges, Charge, i).process == process)
            g_array_remove_index_fast(charges, i);
}

static void take_charge(G_GNUC_UNUSED const char *name, int count, const GimpParam *arguments,
                        int *value_count, GimpParam **values)
{
    static GimpParam status = {GIMP_PDB_STATUS, {.d_status = GIMP_PDB_SUCCESS}};
    *values = &status;
    *value_count = 1;
    if (count != 2)
        return;
    Charge charge = {arguments[0].data.d_int32, arguments[1].data.d_int32};
    if (charge.item == NO_ITEM)
        drop_charges(charge.process);
    else
        g_array_append_val(charges, charge);
    if (!timer)
        timer = g_timeout_add(POLL_MILLISECONDS, tidy_up, NULL);
}

void wp_extension_run(void)
{
    static const GimpParamDef address = {GIMP_PDB_STRING, "address", "Of the engine's socket"};
    static const GimpParamDef charge[] = {{GIMP_PDB_INT32, "process", "The plug-in's"},
                                          {GIMP_PDB_INT32, "item", "A loose one; -1 to sign off"}};
    g_autofree char *folder = wp_installed_path(NULL);
    supervisor = wp_supervisor_new_if_wanted(folder);
    if (!supervisor) {
        gimp_extension_ack();
        return;
    }
    charges = g_array_new(FALSE, FALSE, sizeof(Charge));
    prctl(PR_SET_NAME, "warpaint-keeper");
    gimp_install_temp_proc(ADDRESS_PROCEDURE, PRIVATE, "", "", "", "", NULL, NULL, GIMP_TEMPORARY,
                           0, 1, NULL, &address, give_address);
    gimp_install_temp_proc(MIND_PROCEDURE, PRIVATE, "", "", "", "", NULL, NULL, GIMP_TEMPORARY,
                           G_N_ELEMENTS(charge), 0, charge, NULL, take_charge);
    gimp_extension_ack();
    gimp_extension_enable();
    g_main_loop_run(g_main_loop_new(NULL, FALSE));
}

char *wp_extension_address(void)
{
    int count = 0;
    GimpParam *values = gimp_run_procedure(ADDRESS_PROCEDURE, &count, GIMP_PDB_END);
    bool answers = values[0].data.d_status == GIMP_PDB_SUCCESS;
    char *address = answers ? g_strdup(values[1].data.d_string) : NULL;
    gimp_destroy_params(values, count);
    return address;
}

void wp_extension_watch_orphan(gint32 item)
{
    int count = 0;
    GimpParam *values = gimp_run_procedure(MIND_PROCEDURE, &count, GIMP_PDB_INT32, getpid(),
                                           GIMP_PDB_INT32, item, GIMP_PDB_END);
    has_charges = values[0].data.d_status == GIMP_PDB_SUCCESS;
    gimp_destroy_params(values, count);
}

void wp_extension_sign_off(void)
{
    if (has_charges)
        wp_extension_watch_orphan(NO_ITEM);
}
