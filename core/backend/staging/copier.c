#include "copier.h"

#include <stdint.h>

#ifdef __x86_64__
#include <emmintrin.h>
#endif

enum { PIECE_BYTES = 128 << 10, PIECES_A_COPY = WP_MAX_PIECES / 4, CACHE_LINE = 64 };

/* Waking a thread takes about as long as a band does, so it stays up for the next. */
enum { SPIN_MICROSECONDS = 300 };

/* An ordinary store would first read the line that it replaces. */
static void copy_past_cache(guint8 *to, const guint8 *from, size_t bytes)
{
    size_t done = 0;
#ifdef __x86_64__
    done = MIN(bytes, -(uintptr_t)to % CACHE_LINE);
    memcpy(to, from, done);
    for (; done + CACHE_LINE <= bytes; done += CACHE_LINE)
        for (size_t at = done; at < done + CACHE_LINE; at += sizeof(__m128i))
            _mm_stream_si128((__m128i *)(to + at), _mm_loadu_si128((const __m128i *)(from + at)));
    _mm_sfence();
#endif
    memcpy(to + done, from + done, bytes - done);
}

static bool has_work(const WpCopier *copier)
{
    return copier->taken != copier->posted;
}

static bool take_piece(WpCopier *copier)
{
    unsigned index = copier->taken;
    do {
        if (index == copier->posted)
            return false;
    } while (!atomic_compare_exchange_weak(&copier->taken, &index, index + 1));
    WpPiece piece = copier->pieces[index % WP_MAX_PIECES];
    copy_past_cache(piece.to, piece.from, piece.bytes);
    atomic_fetch_sub(piece.copy, 1);
    return true;
}

static void stir(WpCopier *copier)
{
    g_mutex_lock(&copier->lock);
    bool has_sleepers = copier->sleepers > 0;
    g_mutex_unlock(&copier->lock);
    if (has_sleepers)
        g_cond_broadcast(&copier->stirred);
}

void wp_copier_init(WpCopier *copier)
{
    *copier = (WpCopier){0};
    g_mutex_init(&copier->lock);
    g_cond_init(&copier->stirred);
}

void wp_copier_clear(WpCopier *copier)
{
    g_mutex_clear(&copier->lock);
    g_cond_clear(&copier->stirred);
}

void wp_copier_post(WpCopier *copier, WpPiece whole)
{
    size_t step = MAX(PIECE_BYTES, whole.bytes / PIECES_A_COPY + 1);
    unsigned count = 0;
    for (size_t at = 0; at < whole.bytes; at += step)
        copier->pieces[(copier->posted + count++) % WP_MAX_PIECES] =
            (WpPiece){whole.to + at, whole.from + at, MIN(step, whole.bytes - at), whole.copy};
    *whole.copy = (int)count;
    copier->posted += count;
    stir(copier);
}

void wp_copier_join(WpCopier *copier, const WpCopy *copy)
{
    while (*copy > 0)
        if (!take_piece(copier))
            g_thread_yield();
}

static void await_work(WpCopier *copier)
{
    gint64 end = g_get_monotonic_time() + SPIN_MICROSECONDS;
    while (g_get_monotonic_time() < end) {
        if (has_work(copier) || copier->is_closed)
            return;
        g_thread_yield();
    }
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&copier->lock);
    copier->sleepers++;
    while (!has_work(copier) && !copier->is_closed)
        g_cond_wait(&copier->stirred, &copier->lock);
    copier->sleepers--;
}

void wp_copier_help(WpCopier *copier)
{
    while (!copier->is_closed)
        if (!take_piece(copier))
            await_work(copier);
}

void wp_copier_close(WpCopier *copier)
{
    copier->is_closed = true;
    stir(copier);
}
