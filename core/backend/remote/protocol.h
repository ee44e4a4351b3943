/* What a client and the resident engine say to each other: a back end's table, call by call.
 *
 * Both are programs of one build and one user, so structures and pointers to the GPU's memory go as
 * they are. Pixels pass through a window of shared memory. Failure is sticky on both sides, so most
 * requests get no reply, and the next reply brings their error. */
#pragma once

#include <stdatomic.h>
#include <unistd.h>

#include "core/backend/backend.h"

enum { WP_MAX_FFT_LENGTHS = 64, WP_MESSAGE_BYTES = 512 };

/* It follows the window, and is for what cannot wait for its turn among the requests. */
typedef struct {
    atomic_bool is_cancelled; /* the client's; the engine then fails up to the next WP_ASK_WAIT */
    atomic_uint beats;        /* the engine's signs of life */
    _Atomic double progress;
} WpPulse;

enum { WP_SHARED_BYTES = WP_WINDOW_BYTES + sizeof(WpPulse) };

static inline WpPulse *wp_pulse_of(const WpBackend *gpu)
{
    return gpu->window ? (WpPulse *)(gpu->window + WP_WINDOW_BYTES) : NULL;
}

/* The comments name what a reply holds. */
typedef enum {
    WP_ASK_RUN,     /* the task's reply; it gets none unless it wants that */
    WP_ASK_RELEASE, /* it gets none */
    WP_ASK_SEND,    /* nor does this */
    WP_ASK_RECEIVE, /* nor this */
    WP_ASK_AWAIT,
    WP_ASK_ALLOC, /* pointer */
    WP_ASK_UPLOAD,
    WP_ASK_DOWNLOAD,
    WP_ASK_WAIT,
    WP_ASK_TRIM,
    WP_ASK_SPARE_MEMORY,     /* number */
    WP_ASK_CONVERSION_BYTES, /* number */
    WP_ASK_SECONDS,          /* number */
    WP_ASK_START_FFT,        /* the error, which does not stick */
} WpVerb;

typedef struct {
    WpVerb verb;
    size_t memory_limit;
    WpTask task; /* its arguments and its blobs follow */
    WpProgress progress;
    WpView view;
    size_t bytes;
    size_t offset; /* in the window */
    int slot;
    WpWorkload work;
} WpRequest;

static inline bool wp_request_is_answered(const WpRequest *request)
{
    return request->verb == WP_ASK_RUN ? request->task.reply != NULL
                                       : request->verb >= WP_ASK_AWAIT;
}

typedef struct {
    size_t attached;
    void *pointer;
    double number;
    bool is_broken; /* the context: the engine retires */
    WpErrorCode code;
    char message[WP_MESSAGE_BYTES]; /* empty unless there is an error */
} WpReply;

/* A client's first words. Later releases must keep `build` first, since an engine can outlive the
 * installation that started it. */
typedef struct {
    char build[64];
    int index;
    bool waits; /* for CUDA to start; else the engine starts it for a later client */
} WpHello;

/* Where `is_open` is set, the window's file descriptor follows. */
typedef struct {
    bool is_open;
    bool is_early;   /* the engine has only just been started */
    pid_t engine;    /* only in the supervisor's, which come before the engine's own */
    WpReply refusal; /* without a message while CUDA starts */
    char name[sizeof((WpBackend *)NULL)->name];
    int round_side;
    WpFftTraits fft_traits;
    WpFftLength across[WP_MAX_FFT_LENGTHS], down[WP_MAX_FFT_LENGTHS];
} WpWelcome;

static inline WpHello wp_hello(int index, bool waits)
{
    WpHello hello = {.index = index, .waits = waits};
    g_snprintf(hello.build, sizeof hello.build, "%s %zu %d %d", WP_VERSION, sizeof(WpRequest),
               WP_PRIMITIVE_COUNT, WP_SHARED_BYTES);
    return hello;
}

static inline void wp_reply_take_error(WpReply *reply, GError **error)
{
    if (!*error)
        return;
    reply->code = (*error)->domain == WP_ERROR ? (WpErrorCode)(*error)->code : WP_ERROR_DEVICE;
    g_strlcpy(reply->message, (*error)->message, sizeof reply->message);
    g_clear_error(error);
}

/* Any user can reach an abstract address, or take one that is free. */
static inline bool wp_peer_is_this_user(GSocket *socket)
{
    g_autoptr(GCredentials) peer = g_socket_get_credentials(socket, NULL);
    return peer && g_credentials_get_unix_user(peer, NULL) == geteuid();
}

/* For the engine's side. These say whether all the bytes went. */
static inline bool wp_send(GSocketConnection *connection, const void *data, size_t bytes)
{
    return bytes == 0 ||
           g_output_stream_write_all(g_io_stream_get_output_stream(G_IO_STREAM(connection)), data,
                                     bytes, NULL, NULL, NULL);
}

static inline bool wp_receive(GSocketConnection *connection, void *data, size_t bytes)
{
    gsize got = 0;
    if (bytes > 0)
        g_input_stream_read_all(g_io_stream_get_input_stream(G_IO_STREAM(connection)), data, bytes,
                                &got, NULL, NULL);
    return got == bytes;
}
