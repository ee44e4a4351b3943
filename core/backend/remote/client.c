#include "client.h"

#include <gio/gunixconnection.h>
#include <gio/gunixsocketaddress.h>
#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <unistd.h>

/* Of the window, for pixels that lie elsewhere. So much stays in the cache. */
enum { COPIED_BYTES = 4 << 20 };

typedef struct {
    WpBackend base;
    GSocketConnection *connection;
    WpWelcome welcome;
} Client;

static bool send_request(GSocketConnection *connection, const WpRequest *request)
{
    const WpTask *task = &request->task;
    GOutputVector parts[2 + WP_MAX_BLOBS] = {{request, sizeof *request},
                                             {task->args.data, task->args.size}};
    for (int i = 0; i < WP_MAX_BLOBS; i++)
        parts[2 + i] = (GOutputVector){task->blobs[i].data, task->blobs[i].size};
    return g_output_stream_writev_all(g_io_stream_get_output_stream(G_IO_STREAM(connection)), parts,
                                      G_N_ELEMENTS(parts), NULL, NULL, NULL);
}

/* Also after an error. Where the engine is lost, it makes up the reply. */
static WpReply exchange(WpBackend *self, WpRequest request)
{
    GSocketConnection *connection = ((Client *)self)->connection;
    WpReply reply = {0};
    request.memory_limit = self->memory_limit;
    bool holds = !self->is_lost && send_request(connection, &request);
    if (holds && wp_request_is_answered(&request))
        holds = wp_receive(connection, &reply, sizeof reply);
    if (holds && reply.attached) {
        g_autofree guint8 *attached = g_malloc(reply.attached);
        if ((holds = wp_receive(connection, attached, reply.attached)))
            g_byte_array_append(request.task.reply, attached, (guint)reply.attached);
    }
    if (holds && reply.is_broken) /* it hangs up once it takes no more clients */
        wp_receive(connection, &(char){0}, 1);
    self->is_lost = !holds || reply.is_broken;
    if (!holds) {
        reply = (WpReply){.code = WP_ERROR_DEVICE};
        g_strlcpy(reply.message, _("Warpaint's resident engine has ended unexpectedly"),
                  sizeof reply.message);
    }
    return reply;
}

static WpReply note_error(WpBackend *self, WpReply reply)
{
    if (*reply.message && !self->error)
        g_set_error_literal(&self->error, WP_ERROR, (int)reply.code, reply.message);
    return reply;
}

static WpReply ask(WpBackend *self, WpRequest request)
{
    return wp_backend_ok(self) ? note_error(self, exchange(self, request)) : (WpReply){0};
}

static void run(WpBackend *self, const WpTask *task)
{
    ask(self, (WpRequest){WP_ASK_RUN, .task = *task});
}

static void *alloc(WpBackend *self, size_t bytes)
{
    return ask(self, (WpRequest){WP_ASK_ALLOC, .bytes = bytes}).pointer;
}

static void release(WpBackend *self, void *pixels, size_t bytes)
{
    exchange(self, (WpRequest){WP_ASK_RELEASE, .view.pixels = pixels, .bytes = bytes});
}

static WpRequest transfer(WpVerb verb, const WpView *view, size_t done, bool is_copied)
{
    size_t most = is_copied ? COPIED_BYTES : WP_WINDOW_BYTES;
    return (WpRequest){verb, .view.pixels = (char *)view->pixels + done,
                       .bytes = MIN(most, wp_view_bytes(view) - done)};
}

static void upload(WpBackend *self, const void *host, const WpView *dst)
{
    bool is_copied = host != self->window;
    for (size_t done = 0; done < wp_view_bytes(dst) && wp_backend_ok(self);) {
        WpRequest request = transfer(WP_ASK_UPLOAD, dst, done, is_copied);
        if (is_copied)
            memcpy(self->window, (const char *)host + done, request.bytes);
        ask(self, request);
        done += request.bytes;
    }
}

static void download(WpBackend *self, const WpView *src, void *host)
{
    bool is_copied = host != self->window;
    for (size_t done = 0; done < wp_view_bytes(src) && wp_backend_ok(self);) {
        WpRequest request = transfer(WP_ASK_DOWNLOAD, src, done, is_copied);
        ask(self, request);
        if (is_copied && !self->error)
            memcpy((char *)host + done, self->window, request.bytes);
        done += request.bytes;
    }
}

/* Also after an error, since the engine may hold one that the next job must not get. */
static void wait_for_work(WpBackend *self)
{
    note_error(self, exchange(self, (WpRequest){.verb = WP_ASK_WAIT}));
}

static void trim(WpBackend *self)
{
    ask(self, (WpRequest){.verb = WP_ASK_TRIM});
}

static size_t spare_memory(WpBackend *self)
{
    return (size_t)ask(self, (WpRequest){.verb = WP_ASK_SPARE_MEMORY}).number;
}

static size_t conversion_bytes(WpBackend *self, const WpView *view)
{
    WpRequest request = {WP_ASK_CONVERSION_BYTES, .view = *view};
    return (size_t)ask(self, request).number;
}

static double seconds(WpBackend *self, WpWorkload work)
{
    return ask(self, (WpRequest){WP_ASK_SECONDS, .work = work}).number;
}

static bool start_fft(WpBackend *self, GError **error)
{
    WpReply reply = exchange(self, (WpRequest){.verb = WP_ASK_START_FFT});
    if (*reply.message && !(error && *error))
        g_set_error_literal(error, WP_ERROR, (int)reply.code, reply.message);
    return !*reply.message;
}

static void destroy(WpBackend *self)
{
    Client *client = (Client *)self;
    g_clear_object(&client->connection);
    if (self->window)
        munmap(self->window, WP_WINDOW_BYTES);
    g_free(client);
}

static bool greet(Client *client, const char *address, WpHello hello)
{
    g_autoptr(GSocketAddress) name =
        g_unix_socket_address_new_with_type(address, -1, G_UNIX_SOCKET_ADDRESS_ABSTRACT);
    g_autoptr(GSocket) socket = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);
    if (!socket || !g_socket_connect(socket, name, NULL, NULL) || !wp_peer_is_this_user(socket))
        return false;
    g_clear_object(&client->connection);
    client->connection = g_socket_connection_factory_create_connection(socket);
    WpWelcome *welcome = &client->welcome;
    return wp_send(client->connection, &hello, sizeof hello) &&
           wp_receive(client->connection, welcome, sizeof *welcome) &&
           (!welcome->is_early || !hello.waits ||
            wp_receive(client->connection, welcome, sizeof *welcome));
}

static bool map_window(Client *client)
{
    int file = g_unix_connection_receive_fd(G_UNIX_CONNECTION(client->connection), NULL, NULL);
    if (file < 0)
        return false;
    void *window = mmap(NULL, WP_WINDOW_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    client->base.window = window == MAP_FAILED ? NULL : window;
    return client->base.window != NULL;
}

WpBackend *wp_client_open(const char *address, int index, bool waits, bool *is_starting,
                          GError **error)
{
    Client *client = g_new0(Client, 1);
    WpWelcome *welcome = &client->welcome;
    client->base = (WpBackend){.kind = "cuda",
                               .is_resident = true,
                               .destroy = destroy,
                               .run = run,
                               .alloc = alloc,
                               .release = release,
                               .upload = upload,
                               .download = download,
                               .wait = wait_for_work,
                               .trim = trim,
                               .spare_memory = spare_memory,
                               .conversion_bytes = conversion_bytes,
                               .seconds = seconds,
                               .start_fft = start_fft,
                               .fft_traits = &welcome->fft_traits};

    /* The first try can meet an engine that is just ending. */
    bool answers = false;
    for (int tries = 0; tries < 2 && !answers; tries++)
        answers = greet(client, address, wp_hello(index, waits));
    *is_starting = answers && !welcome->is_open && !*welcome->refusal.message;
    if (answers && *welcome->refusal.message)
        g_set_error_literal(error, WP_ERROR, (int)welcome->refusal.code, welcome->refusal.message);
    if (!answers || !welcome->is_open || !map_window(client)) {
        destroy(&client->base);
        return NULL;
    }
    g_strlcpy(client->base.name, welcome->name, sizeof client->base.name);
    welcome->fft_traits.across = welcome->across;
    welcome->fft_traits.down = welcome->down;
    return &client->base;
}
