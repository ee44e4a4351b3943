/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): for memfd_create() */
#define _GNU_SOURCE

#include "server.h"

#include <errno.h>
#include <gio/gunixconnection.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/backend/cuda-loader.h"
#include "dispatch.h"

enum { NO_GPU = -1 };

/* What one client at a time works with: streams, their memory and plans, and the window. */
typedef struct {
    WpBackend *gpu;
    int index;
    int file;
    void *window;
} Session;

struct WpServer {
    char *module_folder;
    GMutex lock;
    Session *spare;
    int started; /* the GPU whose context is known to be there */
    bool is_starting;
    WpReply failure; /* of the last start */
};

WpServer *wp_server_new(const char *module_folder)
{
    WpServer *server = g_new0(WpServer, 1);
    server->module_folder = g_strdup(module_folder);
    server->started = NO_GPU;
    return server;
}

static void session_free(Session *session)
{
    if (!session)
        return;
    wp_backend_free(session->gpu);
    if (session->window != MAP_FAILED)
        munmap(session->window, WP_SHARED_BYTES);
    if (session->file >= 0)
        close(session->file);
    g_free(session);
}

static Session *session_new(const char *module_folder, int index, GError **error)
{
    const WpCudaModule *module = wp_cuda_load(module_folder, error);
    WpBackend *gpu = module ? module->open(index, error) : NULL;
    if (!gpu)
        return NULL;
    Session *session = g_new(Session, 1);
    *session = (Session){gpu, index, memfd_create("warpaint", MFD_CLOEXEC), MAP_FAILED};
    if (session->file >= 0 && ftruncate(session->file, WP_SHARED_BYTES) == 0)
        session->window = mmap(NULL, WP_SHARED_BYTES, PROT_READ | PROT_WRITE,
                               MAP_SHARED | MAP_POPULATE, session->file, 0);
    if (session->window != MAP_FAILED) {
        gpu->window = session->window;
        gpu->window_bytes = WP_WINDOW_BYTES;
        if (gpu->pin)
            gpu->pin(gpu);
        return session;
    }
    g_set_error(error, WP_ERROR, WP_ERROR_MEMORY, "memfd: %s", g_strerror(errno));
    session_free(session);
    return NULL;
}

static Session *open_session(WpServer *server, int index, WpReply *failure)
{
    GError *error = NULL;
    Session *session = session_new(server->module_folder, index, &error);
    *failure = (WpReply){0};
    wp_reply_take_error(failure, &error);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
    if (session)
        server->started = index;
    return session;
}

/* Leaves `session` as the spare one, and returns the one that was there. */
static Session *swap_spare(WpServer *server, Session *session)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
    Session *spare = server->spare;
    server->spare = session;
    return spare;
}

/* What failed last time is tried again, since memory that was taken may be free by now. */
static void start_for_later(WpServer *server, GSocketConnection *client, int index)
{
    g_mutex_lock(&server->lock);
    WpWelcome welcome = {.refusal = server->failure};
    bool is_first = !server->is_starting;
    server->is_starting = true;
    g_mutex_unlock(&server->lock);
    wp_send(client, &welcome, sizeof welcome);
    if (!is_first)
        return;

    WpReply failure;
    Session *session = open_session(server, index, &failure);
    if (session)
        session_free(swap_spare(server, session));
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
    server->failure = failure;
    server->is_starting = false;
}

static bool has_started(WpServer *server, int index)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
    return server->started == index;
}

static void copy_lengths(const WpFftLength *from, WpFftLength *to)
{
    for (int i = 0; from[i].length && i + 1 < WP_MAX_FFT_LENGTHS; i++)
        to[i] = from[i];
}

static bool welcome_to(const Session *session, GSocketConnection *client)
{
    memset(wp_pulse_of(session->gpu), 0, sizeof(WpPulse));
    WpWelcome welcome = {.is_open = true,
                         .round_side = session->gpu->round_side,
                         .fft_traits = *session->gpu->fft_traits};
    g_strlcpy(welcome.name, session->gpu->name, sizeof welcome.name);
    copy_lengths(welcome.fft_traits.across, welcome.across);
    copy_lengths(welcome.fft_traits.down, welcome.down);
    return wp_send(client, &welcome, sizeof welcome) &&
           g_unix_connection_send_fd(G_UNIX_CONNECTION(client), session->file, NULL, NULL);
}

bool wp_server_attend(WpServer *server, GSocketConnection *client)
{
    WpHello hello;
    if (!wp_receive(client, &hello, sizeof hello))
        return true;
    if (memcmp(hello.build, wp_hello(0, false).build, sizeof hello.build) != 0)
        return false; /* so that the next one is started from the new installation */
    if (!hello.waits && !has_started(server, hello.index)) {
        start_for_later(server, client, hello.index);
        return true;
    }

    WpWelcome refused = {0};
    Session *session = swap_spare(server, NULL);
    if (session && session->index != hello.index)
        g_clear_pointer(&session, session_free);
    if (!session && !(session = open_session(server, hello.index, &refused.refusal))) {
        wp_send(client, &refused, sizeof refused);
        /* CUDA remembers a failed start for as long as its process lasts. */
        return !has_started(server, NO_GPU);
    }
    bool is_fit = !welcome_to(session, client) || wp_dispatch_requests(client, session->gpu);
    session_free(is_fit ? swap_spare(server, session) : session);
    return is_fit;
}

void wp_server_trim(WpServer *server)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&server->lock);
    if (!server->spare)
        return;
    server->spare->gpu->trim(server->spare->gpu);
    wp_backend_finish(server->spare->gpu, NULL);
}
