/* The resident engine: a process that holds CUDA's context for those that come and go. Its
 * supervisor hands it their connections through its standard input.
 *
 *   warpaint-engine MODULE-FOLDER SECONDS-TO-STAY */
#include <gio/gunixconnection.h>
#include <glib/gi18n-lib.h>
#include <locale.h>
#include <unistd.h>

#include "core/backend/remote/server.h"
#include "core/base/install-dir.h"
#include "sleep.h"

/* A script's next call comes sooner, and finds its memory reserved. */
enum { TRIM_SECONDS = 2 };

static struct {
    WpServer *server;
    GSocketConnection *supervisor;
    bool is_dismissed;
    int clients;
    guint seconds_to_stay, trim_timer, stay_timer;
} engine;

static GSocketConnection *connection_of(int file)
{
    g_autoptr(GSocket) socket = g_socket_new_from_fd(file, NULL);
    return socket ? g_socket_connection_factory_create_connection(socket) : NULL;
}

/* The supervisor then starts another for the next client. Those that it has sent already are
 * served. */
static void retire(void)
{
    g_socket_shutdown(g_socket_connection_get_socket(engine.supervisor), TRUE, FALSE, NULL);
}

static gboolean on_pause(G_GNUC_UNUSED void *data)
{
    engine.trim_timer = 0;
    wp_server_trim(engine.server);
    return G_SOURCE_REMOVE;
}

static gboolean on_long_pause(G_GNUC_UNUSED void *data)
{
    engine.stay_timer = 0;
    retire();
    return G_SOURCE_REMOVE;
}

static bool on_sleep(void)
{
    retire();
    return engine.clients == 0;
}

static void attend(GTask *task, void *client, G_GNUC_UNUSED void *data,
                   G_GNUC_UNUSED GCancellable *cancellable)
{
    if (!wp_server_attend(engine.server, client))
        retire();
    g_io_stream_close(client, NULL, NULL);
    g_task_return_boolean(task, TRUE);
}

static void on_client_gone(G_GNUC_UNUSED GObject *client, G_GNUC_UNUSED GAsyncResult *task,
                           G_GNUC_UNUSED void *data)
{
    g_clear_handle_id(&engine.trim_timer, g_source_remove);
    engine.trim_timer = g_timeout_add(TRIM_SECONDS * 1000, on_pause, NULL);
    if (--engine.clients == 0)
        engine.stay_timer = g_timeout_add(engine.seconds_to_stay * 1000, on_long_pause, NULL);
}

static gboolean on_supervisor(G_GNUC_UNUSED GSocket *socket, G_GNUC_UNUSED GIOCondition condition,
                              G_GNUC_UNUSED void *data)
{
    int file = g_unix_connection_receive_fd(G_UNIX_CONNECTION(engine.supervisor), NULL, NULL);
    g_autoptr(GSocketConnection) client = file < 0 ? NULL : connection_of(file);
    if (!client) {
        engine.is_dismissed = true;
        return G_SOURCE_REMOVE;
    }
    engine.clients++;
    g_clear_handle_id(&engine.stay_timer, g_source_remove);
    g_autoptr(GTask) task = g_task_new(client, NULL, on_client_gone, NULL);
    g_task_run_in_thread(task, attend);
    return G_SOURCE_CONTINUE;
}

int main(int argc, char **argv)
{
    engine.supervisor = argc == 3 ? connection_of(STDIN_FILENO) : NULL;
    if (!engine.supervisor) {
        g_printerr("Warpaint starts this program itself.\n");
        return EXIT_FAILURE;
    }
    (void)setlocale(LC_ALL, "");
    wp_bind_translations(argv[1]);
    engine.server = wp_server_new(argv[1]);
    engine.seconds_to_stay = (guint)g_ascii_strtoull(argv[2], NULL, 10);

    wp_sleep_watch(on_sleep);
    g_autoptr(GSource) source =
        g_socket_create_source(g_socket_connection_get_socket(engine.supervisor), G_IO_IN, NULL);
    g_source_set_callback(source, G_SOURCE_FUNC(on_supervisor), NULL, NULL);
    g_source_attach(source, NULL);
    while (!engine.is_dismissed || engine.clients > 0)
        g_main_context_iteration(NULL, TRUE);
    return EXIT_SUCCESS;
}
