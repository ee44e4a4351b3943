#include "lens.h"

#include "core/algo/kernel/shapes.h"
#include "core/backend/primitives/lens-blur.h"

/* A row rises and then falls, so the pixels above each of its values are a span. */
static void add_soft_row(GArray *spans, const double *row, int reach)
{
    for (double floor = 0;;) {
        int left = -reach, right = reach;
        while (left <= right && row[left] <= floor)
            left++;
        while (left <= right && row[right] <= floor)
            right--;
        if (left > right)
            return;
        double next = fmin(row[left], row[right]);
        g_array_append_vals(
            spans, &(WpSpan){(int16_t)left, (int16_t)(right + 1), (float)(next - floor)}, 1);
        floor = next;
    }
}

/* The pixels that are half covered, with the weight of the whole row. */
static void add_plain_row(GArray *spans, const double *row, int reach)
{
    double sum = 0, most = 0;
    for (int x = -reach; x <= reach; x++) {
        sum += row[x];
        most = fmax(most, row[x]);
    }
    int left = -reach, right = reach;
    while (left < right && row[left] < most / 2)
        left++;
    while (left < right && row[right] < most / 2)
        right--;
    g_array_append_vals(
        spans, &(WpSpan){(int16_t)left, (int16_t)(right + 1), (float)(sum / (right + 1 - left))},
        1);
}

static void add_iris(GArray *starts, GArray *spans, WpIris iris, int reach)
{
    guint first = spans->len;
    double row[2 * WP_LENS_MAX_RADIUS + 1], area = 0;
    const double numbers[] = {iris.radius, iris.blades, iris.rotation};
    for (int y = -reach; y <= reach; y++) {
        g_array_append_val(starts, spans->len);
        for (int x = -reach; x <= reach; x++)
            area += row[x + reach] = wp_iris_coverage(-x, -y, numbers);
        (reach <= WP_LENS_SOFT_REACH ? add_soft_row : add_plain_row)(spans, row + reach, reach);
    }
    for (guint i = first; i < spans->len; i++)
        g_array_index(spans, WpSpan, i).weight /= (float)area;
}

void wp_lens_spread(WpBackend *backend, const WpView *src, const WpView *defocus, const WpView *dst,
                    WpIris largest)
{
    float last = wp_slice_of_radius((float)largest.radius);
    WpLens lens = {.slices = (int)ceilf(last), .scale = last > 0 ? ceilf(last) / last : 1};
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GArray) spans = g_array_new(FALSE, FALSE, sizeof(WpSpan));
    for (int slice = 0; slice <= lens.slices; slice++) {
        WpIris iris = largest;
        if (slice < lens.slices)
            iris.radius = wp_radius_of_slice(slice / (double)lens.scale);
        lens.reaches[slice] = (int)ceil(fmax(iris.radius - 0.5, 0));
        lens.middles[slice] = (int)starts->len + lens.reaches[slice];
        add_iris(starts, spans, iris, lens.reaches[slice]);
    }
    g_array_append_val(starts, spans->len);
    wp_lens_blur(backend, src, defocus, dst, &lens,
                 (WpBytes){starts->data, starts->len * sizeof(int)},
                 (WpBytes){spans->data, spans->len * sizeof(WpSpan)});
}
