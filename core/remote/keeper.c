#include "keeper.h"

#include <gio/gunixconnection.h>
#include <gio/gunixsocketaddress.h>
#include <sys/socket.h>

#include "protocol.h"

struct WpKeeper {
    char *address;
    GStrv command;
    GSocketService *service;
    GSocketConnection *engine; /* NULL until one has been started */
};

static void start_engine(WpKeeper *keeper)
{
    g_clear_object(&keeper->engine);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    g_autoptr(GSocket) socket = g_socket_new_from_fd(ends[0], NULL);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    g_subprocess_launcher_take_stdin_fd(launcher, ends[1]);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)keeper->command, NULL);
    if (process)
        keeper->engine = g_socket_connection_factory_create_connection(socket);
}

static bool hand_over(const WpKeeper *keeper, GSocket *client)
{
    return keeper->engine && g_unix_connection_send_fd(G_UNIX_CONNECTION(keeper->engine),
                                                       g_socket_get_fd(client), NULL, NULL);
}

/* A client that is turned away does its work itself. */
static gboolean on_client(G_GNUC_UNUSED GSocketService *service, GSocketConnection *connection,
                          G_GNUC_UNUSED GObject *source, void *data)
{
    WpKeeper *keeper = data;
    GSocket *client = g_socket_connection_get_socket(connection);
    if (wp_peer_is_this_user(client) && !hand_over(keeper, client)) {
        wp_send(connection, &(WpWelcome){.is_early = true}, sizeof(WpWelcome));
        start_engine(keeper);
        hand_over(keeper, client);
    }
    g_io_stream_close(G_IO_STREAM(connection), NULL, NULL);
    return TRUE;
}

WpKeeper *wp_keeper_new(const char *program, const char *module_folder, int seconds_to_stay,
                        GError **error)
{
    g_autoptr(WpKeeper) keeper = g_new0(WpKeeper, 1);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *seconds = g_strdup_printf("%d", seconds_to_stay);
    keeper->address = g_strconcat("warpaint-", unique, NULL);
    keeper->command = g_strdupv((char *[]){(char *)program, (char *)module_folder, seconds, NULL});
    keeper->service = g_socket_service_new();
    g_signal_connect(keeper->service, "incoming", G_CALLBACK(on_client), keeper);

    /* An abstract name leaves no file behind. */
    g_autoptr(GSocketAddress) name =
        g_unix_socket_address_new_with_type(keeper->address, -1, G_UNIX_SOCKET_ADDRESS_ABSTRACT);
    bool listens = g_socket_listener_add_address(G_SOCKET_LISTENER(keeper->service), name,
                                                 G_SOCKET_TYPE_STREAM, 0, NULL, NULL, error);
    return listens ? g_steal_pointer(&keeper) : NULL;
}

WpKeeper *wp_keeper_new_if_wanted(const char *folder)
{
    enum { SECONDS_TO_STAY = 600 };
    g_autofree char *program = g_build_filename(folder, "warpaint-engine", NULL);
    bool is_wanted = g_strcmp0(g_getenv("WARPAINT_RESIDENT"), "no") != 0;
    return is_wanted ? wp_keeper_new(program, folder, SECONDS_TO_STAY, NULL) : NULL;
}

void wp_keeper_free(WpKeeper *keeper)
{
    g_socket_service_stop(keeper->service);
    g_socket_listener_close(G_SOCKET_LISTENER(keeper->service));
    g_object_unref(keeper->service);
    g_clear_object(&keeper->engine);
    g_strfreev(keeper->command);
    g_free(keeper->address);
    g_free(keeper);
}

const char *wp_keeper_address(const WpKeeper *keeper)
{
    return keeper->address;
}
