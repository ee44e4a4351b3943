/* A call of a primitive, as data. Each header in primitives/ packs one from typed arguments. */
#pragma once

#include <glib.h>

#include "core/lists.h"
#include "core/maths/filters/epilogue.h"
#include "core/maths/pixel/border.h"
#include "core/maths/pixel/format.h"

#define WP_NUMBER_PRIMITIVE(name) WP_PRIMITIVE_##name,
typedef enum { WP_EACH_PRIMITIVE(WP_NUMBER_PRIMITIVE) WP_PRIMITIVE_COUNT } WpPrimitive;

enum { WP_MAX_INPUTS = 4, WP_MAX_BLOBS = 2, WP_BAND_STEP = 8 };

typedef enum { WP_AXIS_X, WP_AXIS_Y } WpAxis;

typedef struct {
    const void *data;
    size_t size;
} WpBytes;

typedef struct WpTask WpTask;

/* A tile of a task. */
typedef struct {
    WpRect wanted, written; /* of the output; the first is kept */
    WpRect read;            /* of the inputs */
} WpTileAreas;

/* How to cut a task into tiles, where its window does not say it all. */
typedef struct {
    WpPoint step;          /* a tile's sides are multiples of these; 0 counts as 1 */
    double scratch_bytes;  /* a pixel, on the GPU */
    double reserved_share; /* of the GPU's memory, for scratch that does not grow with the tile */
    bool is_separable;     /* each axis can go alone; blobs are then its weights */
    /* May be NULL. It fits copies of the task and of its arguments to a tile. */
    void (*narrow)(WpTask *task, void *args, WpTileAreas *areas);
} WpTileRules;

struct WpTask {
    WpPrimitive primitive;

    /* In the back end's memory. The output overlaps no input, unless the primitive allows it. */
    WpView in[WP_MAX_INPUTS], out;
    const uint32_t *mask_in; /* both masks have the size of in[0] */
    uint32_t *mask_out;      /* beside this, `out` is a plane */
    WpBytes table;           /* that every pixel may need */

    /* In host memory, and only until the call returns. */
    WpBytes args, blobs[WP_MAX_BLOBS];
    GByteArray *reply; /* or NULL; the call waits for what the primitive appends */

    /* The input that an output pixel needs, counted from that pixel. Where it is empty, the task
     * needs whole images, and only then may its arguments point to the back end's memory. */
    WpRect window;
    WpEdge edge;
    WpTileRules tiles;

    WpEpilogueArgs epilogue; /* of a correlation; its operands follow in[0] */

    /* On some rows of its views, from a multiple of WP_BAND_STEP on, it gives the same bits as on
     * all of them, wherever its window stays within those. A spline's grid moves with them. */
    bool goes_in_bands;
};

#define WP_ARGS(Type, task) (*(const Type *)(task)->args.data)

static inline int wp_task_count_inputs(const WpTask *task)
{
    int count = 0;
    while (count < WP_MAX_INPUTS && task->in[count].width)
        count++;
    return count;
}
