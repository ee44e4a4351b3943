/* An image's way up to a GPU, down from it, or both at once. It passes through the window in bands,
 * so that the host's copies, the link's two directions and the kernels all overlap. */
#pragma once

#include "core/backend/buffer.h"
#include "core/image/rows.h"

enum { WP_SLOTS_EACH_WAY = WP_SLOTS / 2 };

typedef struct {
    WpView up; /* where the source goes; or empty */
    WpRowSource source;
    guint8 *from;    /* the source's image */
    bool fills_from; /* also where the source could copy straight into the window */

    WpView down; /* the result; or empty. With `make`, only its shape */
    WpRowSink sink;
    guint8 *to; /* the result's image */

    /* For both ways. It makes rows of the result once the source is up to `margin` rows beyond
     * them, and returns where they lie. They must stay there until the slot comes round again. */
    WpView (*make)(void *data, int first, int count, int slot);
    void *data;
    int margin;
    int least_rows; /* of a band, since each makes its margins anew */

    int rows, slots; /* of a band, which is a power of two; and each way */
} WpTrip;

/* Sets `rows` and `slots`. It fails where the image is a single band, or the window too small. */
bool wp_trip_lay_out(const WpBackend *gpu, WpTrip *trip);

/* With `make`, the trip must have been laid out. */
void wp_trip_run(WpBackend *gpu, WpTrip trip);

/* As wp_buffer_from_host(), and as a GPU's `upload` and `download`, but faster for an image. */
WpBuffer wp_trip_from_host(WpBackend *backend, WpView host);
void wp_trip_up(WpBackend *gpu, const void *host, WpView dst);
void wp_trip_down(WpBackend *gpu, WpView src, void *host);
