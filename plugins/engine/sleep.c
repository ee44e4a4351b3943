#include "sleep.h"

#include <gio/gio.h>
#include <gio/gunixfdlist.h>

#define LOGIND "org.freedesktop.login1"
#define MANAGER LOGIND ".Manager"
#define MANAGER_PATH "/org/freedesktop/login1"

static bool (*handler)(void);
static GUnixFDList *delay; /* a suspend waits a few seconds for its file to be closed */

static void on_signal(G_GNUC_UNUSED GDBusConnection *bus, G_GNUC_UNUSED const char *sender,
                      G_GNUC_UNUSED const char *path, G_GNUC_UNUSED const char *interface,
                      G_GNUC_UNUSED const char *name, GVariant *values, G_GNUC_UNUSED void *data)
{
    g_autoptr(GVariant) begins = g_variant_ref_sink(g_variant_new("(b)", TRUE));
    if (g_variant_equal(values, begins) && !handler())
        g_clear_object(&delay);
}

static void on_delay(GObject *bus, GAsyncResult *result, G_GNUC_UNUSED void *data)
{
    g_autoptr(GVariant) reply = g_dbus_connection_call_with_unix_fd_list_finish(
        G_DBUS_CONNECTION(bus), &delay, result, NULL);
}

static void on_bus(G_GNUC_UNUSED GObject *source, GAsyncResult *result, G_GNUC_UNUSED void *data)
{
    static GDBusConnection *bus;
    if (!(bus = g_bus_get_finish(result, NULL)))
        return;
    g_dbus_connection_set_exit_on_close(bus, FALSE);
    g_dbus_connection_signal_subscribe(bus, LOGIND, MANAGER, "PrepareForSleep", MANAGER_PATH, NULL,
                                       G_DBUS_SIGNAL_FLAGS_NONE, on_signal, NULL, NULL);
    g_dbus_connection_call_with_unix_fd_list(
        bus, LOGIND, MANAGER_PATH, MANAGER, "Inhibit",
        g_variant_new("(ssss)", "sleep", "Warpaint", "Closing the GPU", "delay"), NULL,
        G_DBUS_CALL_FLAGS_NO_AUTO_START, -1, NULL, NULL, on_delay, NULL);
}

void wp_sleep_watch(bool (*on_sleep)(void))
{
    handler = on_sleep;
    g_bus_get(G_BUS_TYPE_SYSTEM, NULL, on_bus, NULL);
}
