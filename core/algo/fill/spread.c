#include "spread.h"

/* With more spans than this to a word of the mask, labelling is faster. */
#define MOST_SPANS 0.125

typedef struct {
    WpMaskShape shape;
    const uint32_t *open;
    uint32_t *region;
    GArray *waiting; /* of WpPoint: one in each span that touches the region */
    size_t spans;    /* so far */
} Spread;

/* From `left` up to `right`, in a row. */
typedef struct {
    int left, right;
} Span;

/* The words that hold a span, and its bits in the first and in the last. */
typedef struct {
    int first, last;
    uint32_t head, tail;
} Words;

static Words words_of(Span span)
{
    return (Words){span.left / WP_WORD_BITS, (span.right - 1) / WP_WORD_BITS,
                   UINT32_MAX << span.left % WP_WORD_BITS,
                   UINT32_MAX >> (WP_WORD_BITS - 1 - (span.right - 1) % WP_WORD_BITS)};
}

static uint32_t bits_of(Words words, int column)
{
    return (column == words.first ? words.head : UINT32_MAX) &
           (column == words.last ? words.tail : UINT32_MAX);
}

/* Beyond the mask everything is closed, so both searches end. */
static Span span_at(const Spread *spread, WpPoint at)
{
    int first = at.x / WP_WORD_BITS, last = first;
    uint32_t closed = ~wp_mask_word(spread->shape, spread->open, first, at.y);
    uint32_t onwards = UINT32_MAX << at.x % WP_WORD_BITS;
    uint32_t before = closed & ~onwards, after = closed & onwards;
    while (!before)
        before = ~wp_mask_word(spread->shape, spread->open, --first, at.y);
    while (!after)
        after = ~wp_mask_word(spread->shape, spread->open, ++last, at.y);
    return (Span){first * WP_WORD_BITS + wp_highest_bit(before) + 1,
                  last * WP_WORD_BITS + wp_lowest_bit(after)};
}

static void find_spans(Spread *spread, Words within, int y)
{
    size_t row = wp_mask_index(spread->shape, 0, y);
    const uint32_t *open = spread->open + row, *region = spread->region + row;
    uint32_t previous = 0;
    for (int column = within.first; column <= within.last; column++) {
        uint32_t fresh = open[column] & ~region[column];
        uint32_t starts = fresh & ~(fresh << 1 | previous >> (WP_WORD_BITS - 1));
        previous = fresh;
        if (column == within.first) /* a span may come in from the left */
            starts |= fresh & within.head & ~(within.head << 1);
        for (starts &= starts ? bits_of(within, column) : 0; starts; starts &= starts - 1) {
            WpPoint start = {column * WP_WORD_BITS + wp_lowest_bit(starts), y};
            g_array_append_val(spread->waiting, start);
            spread->spans++;
        }
    }
}

static void visit(Spread *spread, WpPoint at, bool diagonal)
{
    size_t pixel = wp_plane_index(spread->shape, at.x, at.y);
    if (!wp_mask_has(spread->open, pixel) || wp_mask_has(spread->region, pixel))
        return;
    Span span = span_at(spread, at);
    Words own = words_of(span);
    uint32_t *row = spread->region + wp_mask_index(spread->shape, 0, at.y);
    for (int column = own.first; column <= own.last; column++)
        row[column] |= bits_of(own, column);
    Words touched = words_of(
        (Span){MAX(span.left - diagonal, 0), MIN(span.right + diagonal, spread->shape.width)});
    if (at.y > 0)
        find_spans(spread, touched, at.y - 1);
    if (at.y + 1 < spread->shape.height)
        find_spans(spread, touched, at.y + 1);
}

WpBuffer wp_spread_from(WpCanvas canvas, const WpBuffer *open, bool diagonal, const WpPoint *points,
                        int count)
{
    WpBuffer region = wp_mask_new_empty(canvas);
    g_autoptr(GArray) waiting =
        g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(WpPoint)), points, count);
    Spread spread = {canvas.shape, wp_words(open), wp_words(&region), waiting, 0};
    double most =
        wp_backend_ok(canvas.backend) ? MOST_SPANS * canvas.shape.pitch * canvas.shape.height : 0;
    while (waiting->len > 0 && (double)spread.spans < most) {
        WpPoint next = g_array_index(waiting, WpPoint, waiting->len - 1);
        g_array_set_size(waiting, waiting->len - 1);
        visit(&spread, next, diagonal);
    }
    if (waiting->len == 0)
        return region;
    wp_buffer_clear(&region);
    return (WpBuffer){0};
}
