/* Masks of one bit a pixel, and the mask ops that work on them a word at a time. */
#pragma once

#include "core/base/rect.h"

enum { WP_WORD_BITS = 32 };

/* A mask has whole words in each row, lowest bit first, and zeros after the last pixel. A plane has
 * a value for each of a mask's bits. */
typedef struct {
    int width, height;
    int pitch; /* in words */
} WpMaskShape;

typedef struct WpEdgeCandidate WpEdgeCandidate;

/* The comments name the fields that a mask op reads, and after the colon those that it writes. */
typedef enum {
    WP_MASK_CLEAR,   /* : out */
    WP_MASK_INVERT,  /* in: out */
    WP_MASK_OR,      /* in, other: out */
    WP_MASK_AND,     /* in, other: out */
    WP_MASK_WITHOUT, /* in, other: out */
    WP_MASK_COUNT,   /* in: total */

    /* runs.h */
    WP_MASK_MARK_RUNS,    /* points, in, runs: out, a mask of the roots that they lead to */
    WP_MASK_MARK_MEETING, /* in, runs, other: out, the same for the runs that meet `other` */
    WP_MASK_TAKE_RUNS,    /* in, runs, other from MARK_RUNS: out */
    WP_MASK_LABEL_RUNS,   /* in, runs, other, which holds `in`: labels, edges */

    /* hysteresis.h */
    WP_MASK_STRONG,        /* in, candidates, least: out */
    WP_MASK_MARK_TOUCHING, /* in, other, runs: out, as MARK_RUNS does */

    WP_MASK_FIND_ENDS,   /* line-ends.h. in, diagonal: out, which has been cleared */
    WP_MASK_LOOK_DOWN,   /* nearest.h. in, radius: nearest */
    WP_MASK_MARK_LABELS, /* regions.h. points, labels: out */
    WP_MASK_ADD_SIZES,   /* regions.h. in, labels, limit: counts, a plane that has been cleared */

    WP_MASK_ADD_RUNS, /* spills.h. in, runs: counts */

    /* flats.h */
    WP_MASK_RANK_WORDS, /* in: out, the bits before each word in its row; rows, those in each */
    WP_MASK_RANK_ROWS,  /* rows: rows, the bits before each */
    WP_MASK_RECOLOR,    /* counts, limit: counts */

    /* The rest go pixel by pixel: over those of `in`, or without that over all. Any `out` gets
     * their answers, and may be `in`. */

    /* nearest.h */
    WP_MASK_LOOK_ACROSS, /* plane from LOOK_DOWN, radius, framed: nearest */
    WP_MASK_WITHIN,      /* nearest, limit: out */
    WP_MASK_NEARER,      /* in, nearest, plane of the same kind: out, where `nearest` wins */

    /* regions.h */
    WP_MASK_PICK_EDGES,  /* in, labels, nearest, diagonal: edges; out, which have any */
    WP_MASK_JOIN_EDGES,  /* in, which holds the late roots; edges: labels, edges; out, which had one
                          */
    WP_MASK_TAKE_LABELS, /* in, labels, other from MARK_LABELS: out */
    WP_MASK_FIND_ROOTS,  /* in, labels: out */
    WP_MASK_FIND_SMALL,  /* in, labels, counts, limit: out */

    /* relief.h */
    WP_MASK_RAISE,        /* other, nearest, plane, contrast: nearest */
    WP_MASK_LABEL_SLOPES, /* other, which has no marker; nearest: labels, edges; out, the late roots
                           */
    WP_MASK_SHORTEN_PATHS, /* in, labels: labels */
    WP_MASK_FIND_BORDERS,  /* in, labels: out, where a neighbour may be in another set */
    WP_MASK_ADOPT,         /* in, labels of a flood: plane, the labels of regions */
    WP_MASK_TAKE_COLORS,   /* labels of a flood, plane as an image, color: image, out */

    /* spills.h */
    WP_MASK_ADD_FRONTS, /* in, labels of a flood, image, and other and runs of the pieces: counts */
    WP_MASK_FIND_SPILLS, /* in and runs of the pieces, other and plane of the strokes, counts: out
                          */

    /* flats.h */
    WP_MASK_NUMBER,       /* labels; plane, other and rows of the roots; nearest, limit: image */
    WP_MASK_FIND_CLASHES, /* in, image, counts, gray: counts; out, which touch another region */
    WP_MASK_COLOR,        /* image, counts, limit, gray: image */

    WP_MASK_KINDS
} WpMaskOpKind;

/* All pointers are to the back end's memory. */
typedef struct {
    WpMaskOpKind kind;
    WpMaskShape shape;
    const uint32_t *in, *other;
    uint32_t *out;
    uint32_t *runs;          /* the sets of a mask's runs */
    uint32_t *labels;        /* a plane: the sets of pixels */
    uint32_t *nearest;       /* a plane */
    uint64_t *edges;         /* a plane */
    uint32_t *plane;         /* a further one */
    uint32_t *image;         /* a value a pixel, in rows without padding */
    const uint8_t *contrast; /* the same */
    uint32_t *rows, *counts;
    const WpEdgeCandidate *candidates; /* a plane */
    const uint32_t *least;             /* strength */
    const WpPoint *points;
    int point_count;
    int radius;     /* of a look; or of the rim, as a hint of its cost */
    uint32_t limit; /* a squared distance, a size or a count */
    uint32_t color;
    bool diagonal, framed, gray;
    bool halves_edges; /* no two late roots lie side by side, so those need only half a plane */
    const uint64_t *unless_zero; /* if given and 0, the mask op is left out */
    uint64_t *total;             /* if given, what the mask op counts is added to it */
} WpMaskOp;

WP_INLINE int wp_count_bits(uint32_t word)
{
#ifdef __CUDA_ARCH__
    return __popc(word);
#else
    return __builtin_popcount(word);
#endif
}

/* The place of the set bit that `skipped` others precede. */
WP_INLINE int wp_find_bit(uint32_t bits, int skipped)
{
    int at = 0;
    for (int half = 16; half; half /= 2) {
        int lower = wp_count_bits(bits >> at & ((1U << half) - 1)), passes = -(skipped >= lower);
        at += half & passes;
        skipped -= lower & passes;
    }
    return at;
}

/* `word` is not 0. */
WP_INLINE int wp_lowest_bit(uint32_t word)
{
#ifdef __CUDA_ARCH__
    return __ffs((int)word) - 1;
#else
    return __builtin_ctz(word);
#endif
}

WP_INLINE int wp_highest_bit(uint32_t word)
{
#ifdef __CUDA_ARCH__
    return WP_WORD_BITS - 1 - __clz((int)word);
#else
    return WP_WORD_BITS - 1 - __builtin_clz(word);
#endif
}

/* The largest difference in red, green or blue, of two pixels of 8-bit RGBA. */
WP_INLINE int wp_color_distance(uint32_t a, uint32_t b)
{
    int most = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        int difference = (int)(a >> shift & 0xff) - (int)(b >> shift & 0xff);
        most = wp_greater(most, abs(difference));
    }
    return most;
}

WP_INLINE WpMaskShape wp_mask_shape(int width, int height)
{
    WpMaskShape shape = {width, height, wp_divide_up(width, WP_WORD_BITS)};
    return shape;
}

WP_INLINE size_t wp_mask_index(WpMaskShape shape, int column, int y)
{
    return (size_t)y * (size_t)shape.pitch + (size_t)column;
}

/* 0 outside the mask. */
WP_INLINE uint32_t wp_mask_word(WpMaskShape shape, const uint32_t *mask, int column, int y)
{
    bool inside = (unsigned)column < (unsigned)shape.pitch && (unsigned)y < (unsigned)shape.height;
    return inside ? mask[wp_mask_index(shape, column, y)] : 0;
}

/* The bits of a column of words that stand for pixels. */
WP_INLINE uint32_t wp_mask_pixels(WpMaskShape shape, int column)
{
    int count = shape.width - column * WP_WORD_BITS;
    return count < WP_WORD_BITS ? (1U << count) - 1 : UINT32_MAX;
}

WP_INLINE size_t wp_plane_index(WpMaskShape shape, int x, int y)
{
    return wp_mask_index(shape, 0, y) * WP_WORD_BITS + (size_t)x;
}

WP_INLINE size_t wp_image_index(WpMaskShape shape, int x, int y)
{
    return (size_t)y * (size_t)shape.width + (size_t)x;
}

WP_INLINE bool wp_shape_has(WpMaskShape shape, int x, int y)
{
    return (unsigned)x < (unsigned)shape.width && (unsigned)y < (unsigned)shape.height;
}

WP_INLINE bool wp_mask_has(const uint32_t *mask, size_t plane_index)
{
    return mask[plane_index / WP_WORD_BITS] >> plane_index % WP_WORD_BITS & 1;
}
