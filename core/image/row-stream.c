#include "row-stream.h"

/* The other thread is woken after the lock is free, or it would wake only to wait for that. */
static bool advance(WpRowStream *stream, int *count, int rows)
{
    g_mutex_lock(&stream->lock);
    *count = MAX(*count, rows);
    bool goes_on = !stream->has_ended;
    g_mutex_unlock(&stream->lock);
    g_cond_broadcast(&stream->moved);
    return goes_on;
}

static int await(WpRowStream *stream, const int *count, int rows)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    while (*count < rows && !stream->has_ended)
        g_cond_wait(&stream->moved, &stream->lock);
    return *count;
}

static int fetch(void *data, WpRows rows)
{
    WpRowStream *stream = data;
    return await(stream, &stream->arrived, rows.first + rows.count);
}

static void store(void *data, WpRows rows)
{
    WpRowStream *stream = data;
    stream->is_redone |= rows.first < stream->delivered;
    advance(stream, &stream->delivered, rows.first + rows.count);
}

WpRowStream *wp_row_stream_new(WpImage *result, int tile_side)
{
    WpRowStream *stream = g_new(WpRowStream, 1);
    *stream = (WpRowStream){.source = {fetch, stream, 0},
                            .sink = {store, stream, .image = result, .tile_side = tile_side}};
    if (result && tile_side)
        stream->sink.uniform_tiles = g_malloc_n(wp_uniform_tiles_pitch(&stream->sink),
                                                wp_divide_up(result->height, tile_side));
    g_mutex_init(&stream->lock);
    g_cond_init(&stream->moved);
    return stream;
}

void wp_row_stream_free(WpRowStream *stream)
{
    if (!stream)
        return;
    wp_image_free(stream->sink.image);
    g_free(stream->sink.uniform_tiles);
    g_mutex_clear(&stream->lock);
    g_cond_clear(&stream->moved);
    g_free(stream);
}

bool wp_row_stream_arrive(WpRowStream *stream, int rows)
{
    return advance(stream, &stream->arrived, rows);
}

bool wp_row_stream_await_result(WpRowStream *stream, int rows)
{
    return await(stream, &stream->delivered, rows) >= rows;
}

bool wp_row_stream_await_news(WpRowStream *stream, gint64 microseconds)
{
    gint64 end = g_get_monotonic_time() + microseconds;
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    while (!stream->delivered && !stream->has_ended)
        if (!g_cond_wait_until(&stream->moved, &stream->lock, end))
            return false;
    return true;
}

void wp_row_stream_end(WpRowStream *stream)
{
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&stream->lock);
    stream->has_ended = true;
    g_cond_broadcast(&stream->moved);
}
