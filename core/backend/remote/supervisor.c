#include "supervisor.h"

#include <gio/gunixconnection.h>
#include <gio/gunixsocketaddress.h>
#include <sys/socket.h>

#include "protocol.h"

struct WpSupervisor {
    char *address;
    GStrv command;
    GSocketService *service;
    GSocketConnection *engine; /* NULL until one has been started */
    pid_t engine_id;
};

static void start_engine(WpSupervisor *supervisor)
{
    g_clear_object(&supervisor->engine);
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return;
    g_autoptr(GSocket) socket = g_socket_new_from_fd(ends[0], NULL);
    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_SILENCE);
    g_subprocess_launcher_take_stdin_fd(launcher, ends[1]);
    g_autoptr(GSubprocess) process =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)supervisor->command, NULL);
    const char *id = process ? g_subprocess_get_identifier(process) : NULL;
    if (!id)
        return;
    supervisor->engine = g_socket_connection_factory_create_connection(socket);
    supervisor->engine_id = (pid_t)g_ascii_strtoll(id, NULL, 10);
}

/* A client that does not wait has left after the welcome, but its hello still starts CUDA. */
static bool hand_over(const WpSupervisor *supervisor, GSocketConnection *client, bool is_early)
{
    if (!supervisor->engine)
        return false;
    wp_send(client, &(WpWelcome){.is_early = is_early, .engine = supervisor->engine_id},
            sizeof(WpWelcome));
    return g_unix_connection_send_fd(G_UNIX_CONNECTION(supervisor->engine),
                                     g_socket_get_fd(g_socket_connection_get_socket(client)), NULL,
                                     NULL);
}

/* A client that is turned away does its work itself. */
static gboolean on_client(G_GNUC_UNUSED GSocketService *service, GSocketConnection *connection,
                          G_GNUC_UNUSED GObject *source, void *data)
{
    WpSupervisor *supervisor = data;
    GSocket *client = g_socket_connection_get_socket(connection);
    if (wp_peer_is_this_user(client) && !hand_over(supervisor, connection, false)) {
        start_engine(supervisor);
        hand_over(supervisor, connection, true);
    }
    g_io_stream_close(G_IO_STREAM(connection), NULL, NULL);
    return TRUE;
}

WpSupervisor *wp_supervisor_new(const char *program, const char *module_folder, int seconds_to_stay,
                                GError **error)
{
    g_autoptr(WpSupervisor) supervisor = g_new0(WpSupervisor, 1);
    g_autofree char *unique = g_uuid_string_random();
    g_autofree char *seconds = g_strdup_printf("%d", seconds_to_stay);
    supervisor->address = g_strconcat("warpaint-", unique, NULL);
    supervisor->command =
        g_strdupv((char *[]){(char *)program, (char *)module_folder, seconds, NULL});
    supervisor->service = g_socket_service_new();
    g_signal_connect(supervisor->service, "incoming", G_CALLBACK(on_client), supervisor);

    /* An abstract name leaves no file behind. */
    g_autoptr(GSocketAddress) name = g_unix_socket_address_new_with_type(
        supervisor->address, -1, G_UNIX_SOCKET_ADDRESS_ABSTRACT);
    bool listens = g_socket_listener_add_address(G_SOCKET_LISTENER(supervisor->service), name,
                                                 G_SOCKET_TYPE_STREAM, 0, NULL, NULL, error);
    return listens ? g_steal_pointer(&supervisor) : NULL;
}

WpSupervisor *wp_supervisor_new_if_wanted(const char *folder)
{
    enum { SECONDS_TO_STAY = 600 };
    g_autofree char *program = g_build_filename(folder, "warpaint-engine", NULL);
    bool is_wanted = g_strcmp0(g_getenv("WARPAINT_RESIDENT"), "no") != 0;
    return is_wanted ? wp_supervisor_new(program, folder, SECONDS_TO_STAY, NULL) : NULL;
}

void wp_supervisor_free(WpSupervisor *supervisor)
{
    g_socket_service_stop(supervisor->service);
    g_socket_listener_close(G_SOCKET_LISTENER(supervisor->service));
    g_object_unref(supervisor->service);
    g_clear_object(&supervisor->engine);
    g_strfreev(supervisor->command);
    g_free(supervisor->address);
    g_free(supervisor);
}

const char *wp_supervisor_address(const WpSupervisor *supervisor)
{
    return supervisor->address;
}
