/* Large copies in host memory, which any number of threads share. One thread posts and joins. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { WP_MAX_PIECES = 512 };

/* A copy's pieces that are not done yet. */
typedef atomic_int WpCopy;

typedef struct {
    guint8 *to;
    const guint8 *from;
    size_t bytes;
    WpCopy *copy;
} WpPiece;

typedef struct {
    WpPiece pieces[WP_MAX_PIECES];
    atomic_uint posted, taken;
    atomic_bool is_closed;
    int sleepers;
    GMutex lock;
    GCond stirred;
} WpCopier;

void wp_copier_init(WpCopier *copier);
void wp_copier_clear(WpCopier *copier);

/* Four copies at the most may be under way. */
void wp_copier_post(WpCopier *copier, WpPiece whole);

/* Helps until that copy is done. */
void wp_copier_join(WpCopier *copier, const WpCopy *copy);

/* For the other threads. It returns once the copier is closed. */
void wp_copier_help(WpCopier *copier);
void wp_copier_close(WpCopier *copier);
