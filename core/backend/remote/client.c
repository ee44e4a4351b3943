#include "client.h"

#include <gio/gunixconnection.h>
#include <gio/gunixsocketaddress.h>
#include <glib/gi18n-lib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "line.h"

typedef struct {
    WpBackend base;
    WpLine line;
    WpWelcome welcome;
} Client;

static bool send_request(WpLine *line, const WpRequest *request)
{
    const WpTask *task = &request->task;
    g_autoptr(GByteArray) message = g_byte_array_new();
    g_byte_array_append(message, (const guint8 *)request, sizeof *request);
    g_byte_array_append(message, task->args.data, (guint)task->args.size);
    for (int i = 0; i < WP_MAX_BLOBS; i++)
        g_byte_array_append(message, task->blobs[i].data, (guint)task->blobs[i].size);
    return wp_line_send(line, message->data, message->len);
}

static WpReply explain_loss(const WpLine *line)
{
    WpReply reply = {.code = WP_ERROR_DEVICE};
    if (line->silence)
        g_snprintf(reply.message, sizeof reply.message,
                   _("Warpaint's resident engine has not answered for %d s, and was ended"),
                   line->silence);
    else
        g_strlcpy(reply.message, _("Warpaint's resident engine has ended unexpectedly"),
                  sizeof reply.message);
    return reply;
}

/* Also after an error. Where the engine is lost, it makes up the reply. */
static WpReply exchange(WpBackend *self, WpRequest request)
{
    WpLine *line = &((Client *)self)->line;
    WpReply reply = {0};
    request.memory_limit = self->memory_limit;
    if (!self->is_lost) /* or the window may be another client's by now */
        wp_line_relay(line);
    bool holds = !self->is_lost && send_request(line, &request);
    if (holds && wp_request_is_answered(&request))
        holds = wp_line_receive(line, &reply, sizeof reply);
    if (holds && reply.attached) {
        g_autofree guint8 *attached = g_malloc(reply.attached);
        if ((holds = wp_line_receive(line, attached, reply.attached)))
            g_byte_array_append(request.task.reply, attached, (guint)reply.attached);
    }
    if (holds && reply.is_broken) /* it hangs up once it takes no more clients */
        wp_line_receive(line, &(char){0}, 1);
    if ((self->is_lost = !holds || reply.is_broken))
        g_clear_object(&line->connection);
    return holds ? reply : explain_loss(line);
}

/* A cancellation comes first, since the engine's error is then its echo. */
static WpReply note_error(WpBackend *self, WpReply reply)
{
    if (*reply.message && wp_backend_ok(self))
        g_set_error_literal(&self->error, WP_ERROR, (int)reply.code, reply.message);
    return reply;
}

static WpReply ask(WpBackend *self, WpRequest request)
{
    return wp_backend_ok(self) ? note_error(self, exchange(self, request)) : (WpReply){0};
}

static void run(WpBackend *self, const WpTask *task)
{
    ask(self, (WpRequest){WP_ASK_RUN, .task = *task, .progress = self->progress});
}

static void *alloc(WpBackend *self, size_t bytes)
{
    return ask(self, (WpRequest){WP_ASK_ALLOC, .bytes = bytes}).pointer;
}

static void release(WpBackend *self, void *pixels, size_t bytes)
{
    exchange(self, (WpRequest){WP_ASK_RELEASE, .view.pixels = pixels, .bytes = bytes});
}

static WpRequest transfer(WpVerb verb, const WpView *view, size_t done)
{
    return (WpRequest){verb, .view.pixels = (char *)view->pixels + done,
                       .bytes = MIN(WP_WINDOW_BYTES, wp_view_bytes(view) - done)};
}

static void upload(WpBackend *self, const void *host, const WpView *dst)
{
    for (size_t done = 0; done < wp_view_bytes(dst) && wp_backend_ok(self);
         done += WP_WINDOW_BYTES) {
        WpRequest request = transfer(WP_ASK_UPLOAD, dst, done);
        memcpy(self->window, (const char *)host + done, request.bytes);
        ask(self, request);
    }
}

static void download(WpBackend *self, const WpView *src, void *host)
{
    for (size_t done = 0; done < wp_view_bytes(src) && wp_backend_ok(self);
         done += WP_WINDOW_BYTES) {
        WpRequest request = transfer(WP_ASK_DOWNLOAD, src, done);
        ask(self, request);
        if (wp_backend_ok(self))
            memcpy((char *)host + done, self->window, request.bytes);
    }
}

static void send_part(WpBackend *self, const guint8 *part, const WpView *dst, int slot)
{
    ask(self, (WpRequest){WP_ASK_SEND, .view = *dst, .offset = part - self->window, .slot = slot});
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the engine writes there */
static void receive_part(WpBackend *self, const WpView *src, guint8 *part, int slot)
{
    ask(self,
        (WpRequest){WP_ASK_RECEIVE, .view = *src, .offset = part - self->window, .slot = slot});
}

static void await_slot(WpBackend *self, int slot)
{
    ask(self, (WpRequest){WP_ASK_AWAIT, .slot = slot});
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
    if (self->is_lost)
        note_error(self, reply);
    if (*reply.message && !(error && *error))
        g_set_error_literal(error, WP_ERROR, (int)reply.code, reply.message);
    return !*reply.message;
}

static void destroy(WpBackend *self)
{
    Client *client = (Client *)self;
    g_clear_object(&client->line.connection);
    if (self->window)
        munmap(self->window, WP_SHARED_BYTES);
    g_free(client);
}

static bool greet(Client *client, const char *address, WpHello hello)
{
    g_autoptr(GSocketAddress) name =
        g_unix_socket_address_new_with_type(address, -1, G_UNIX_SOCKET_ADDRESS_ABSTRACT);
    g_autoptr(GSocket) socket = g_socket_new(G_SOCKET_FAMILY_UNIX, G_SOCKET_TYPE_STREAM, 0, NULL);
    if (!socket || !g_socket_connect(socket, name, NULL, NULL) || !wp_peer_is_this_user(socket))
        return false;
    WpLine *line = &client->line;
    g_clear_object(&line->connection);
    *line =
        (WpLine){g_socket_connection_factory_create_connection(socket), .client = &client->base};
    WpWelcome *welcome = &client->welcome;
    bool holds = wp_line_send(line, &hello, sizeof hello);
    while (holds && (holds = wp_line_receive(line, welcome, sizeof *welcome)) &&
           (welcome->is_early ? hello.waits : welcome->engine))
        line->engine = welcome->engine;
    return holds;
}

static bool map_window(Client *client)
{
    GUnixConnection *connection = G_UNIX_CONNECTION(client->line.connection);
    int file = wp_line_await(&client->line, G_IO_IN)
                   ? g_unix_connection_receive_fd(connection, NULL, NULL)
                   : -1;
    if (file < 0)
        return false;
    void *window = mmap(NULL, WP_SHARED_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    client->base.window = window == MAP_FAILED ? NULL : window;
    return client->base.window != NULL;
}

WpBackend *wp_client_open(const char *address, WpHello hello, GCancellable *cancellable,
                          bool *is_starting, GError **error)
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
                               .send = send_part,
                               .receive = receive_part,
                               .await = await_slot,
                               .window_bytes = WP_WINDOW_BYTES,
                               .monitor.cancellable = cancellable,
                               .wait = wait_for_work,
                               .trim = trim,
                               .spare_memory = spare_memory,
                               .conversion_bytes = conversion_bytes,
                               .seconds = seconds,
                               .start_fft = start_fft,
                               .fft_traits = &welcome->fft_traits};

    /* The first try can meet an engine that is just ending. */
    bool answers = false;
    for (int tries = 0;
         tries < 2 && !answers && !client->line.silence && !g_cancellable_is_cancelled(cancellable);
         tries++)
        answers = greet(client, address, hello);
    if (client->line.silence)
        welcome->refusal = explain_loss(&client->line);
    *is_starting = answers && !welcome->is_open && !*welcome->refusal.message;
    if (*welcome->refusal.message)
        g_set_error_literal(error, WP_ERROR, (int)welcome->refusal.code, welcome->refusal.message);
    else if (!answers)
        g_cancellable_set_error_if_cancelled(cancellable, error);
    if (!answers || !welcome->is_open || !map_window(client)) {
        destroy(&client->base);
        return NULL;
    }
    client->base.monitor.cancellable = NULL;
    g_strlcpy(client->base.name, welcome->name, sizeof client->base.name);
    client->base.round_side = welcome->round_side;
    welcome->fft_traits.across = welcome->across;
    welcome->fft_traits.down = welcome->down;
    return &client->base;
}
