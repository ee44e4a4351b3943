/* What the files in this folder share. The build defines WP_ISA, which gives each instruction
 * set's copy of a function its own name. */
#pragma once

#include <string.h>

#include "core/backend/cpu/cpu.h"

#define WP_FOR_ISA(name) G_PASTE(name##_, WP_ISA)
#define wp_kernels WP_FOR_ISA(wp_kernels)
#define wp_row_load WP_FOR_ISA(wp_row_load)
#define wp_row_load_extended WP_FOR_ISA(wp_row_load_extended)
#define wp_pixels_load_extended WP_FOR_ISA(wp_pixels_load_extended)
#define wp_row_store WP_FOR_ISA(wp_row_store)
#define wp_row_finish WP_FOR_ISA(wp_row_finish)
#define wp_components_read WP_FOR_ISA(wp_components_read)
#define wp_components_write WP_FOR_ISA(wp_components_write)
#define wp_row_premultiply WP_FOR_ISA(wp_row_premultiply)
#define wp_row_unpremultiply WP_FOR_ISA(wp_row_unpremultiply)
#define wp_cpu_seconds WP_FOR_ISA(wp_cpu_seconds)
#define wp_cpu_fft_traits WP_FOR_ISA(wp_cpu_fft_traits)

/* WP_EACH_PIXEL lists f(first lane) for every pixel of a vector. */
#if defined(__AVX512F__)
enum { WP_VECTOR_FLOATS = 16 };
#define WP_EACH_PIXEL(f) f(0), f(4), f(8), f(12)
#elif defined(__AVX2__)
enum { WP_VECTOR_FLOATS = 8 };
#define WP_EACH_PIXEL(f) f(0), f(4)
#else
enum { WP_VECTOR_FLOATS = 4 };
#define WP_EACH_PIXEL(f) f(0)
#endif

typedef float WpVector __attribute__((vector_size(WP_VECTOR_FLOATS * 4), aligned(4), may_alias));
typedef float WpLanes __attribute__((vector_size(sizeof(WpPixel)), aligned(4), may_alias));

/* For a vector that several sums use. GCC would load it anew for each, across two cache lines. */
WP_INLINE WpVector wp_load_once(const float *at)
{
    WpVector vector = *(const WpVector *)at;
#ifdef __x86_64__
    __asm__("" : "+v"(vector));
#endif
    return vector;
}

static inline int wp_round_up(int value, int multiple)
{
    return wp_divide_up(value, multiple) * multiple;
}

/* Long sums go in runs, for accuracy. This adds one to the totals, or starts them with it. */
WP_INLINE void wp_add_run(const WpVector *sums, int count, bool is_first, float *totals)
{
    for (int v = 0; v < count; v++) {
        WpVector total = sums[v];
        if (!is_first)
            total += ((WpVector *)totals)[v];
        ((WpVector *)totals)[v] = total;
    }
}

/* Starts to fetch the pixels that a kernel comes to next, so that they arrive while it sums. */
WP_INLINE void wp_prefetch(const WpView *view, int x, int y, int count, int rows)
{
    enum { CACHE_LINE = 64, SECOND_CACHE = 2 };
    size_t bytes = count * wp_format_bytes(view->format);
    for (int row = MAX(y, 0); x < view->width && row < MIN(y + rows, view->height); row++)
        for (size_t at = 0; at < bytes; at += CACHE_LINE)
            __builtin_prefetch(wp_view_at(view, x, row) + at, 0, SECOND_CACHE);
}

void wp_components_read(WpComponent type, const void *in, int count, float *out);
void wp_components_write(WpComponent type, const float *in, int count, void *out);

/* The straight pixels are four floats or, with `is_bytes`, four bytes. Floats may stay in place. */
void wp_row_premultiply(const void *straight, bool is_bytes, int count, WpPixel *out);
void wp_row_unpremultiply(const WpPixel *in, int count, bool is_bytes, void *straight);

/* These convert as the view says. Rows of floats are aligned to a pixel of `lanes` floats. */
void wp_row_load(const WpView *view, int lanes, int x, int y, int count, float *out);
void wp_row_store(const WpView *view, int lanes, int x, int y, int count, const float *in);

/* As wp_row_load(), for pixels that may lie outside the view. */
void wp_row_load_extended(const WpView *view, WpEdge edge, int x, int y, int count, float *out);

/* The same with four lanes in any format. Without alpha, all is opaque. */
void wp_pixels_load_extended(const WpView *view, WpEdge edge, int x, int y, int count,
                             WpPixel *out);

/* Stores a correlation's sums, through the task's epilogue. */
void wp_row_finish(const WpTask *task, int x, int y, int count, const float *sums);

/* The function of a primitive's file in kernels/. */
#define WP_KERNEL(name) WP_FOR_ISA(wp_cpu_##name)
#define WP_DECLARE_KERNEL(name) void WP_KERNEL(name)(WpBackend * self, const WpTask *task);
WP_EACH_PRIMITIVE(WP_DECLARE_KERNEL)

double wp_cpu_seconds(WpBackend *self, WpWorkload work);
extern const WpFftTraits wp_cpu_fft_traits;
