#include "taps.h"

/* Along one axis. Taps that reach past the image meet the same pixels as nearer ones do, so they
 * fold onto those, and a kernel never costs more than one of twice the image's size. */
typedef struct {
    int cells, length;
    int first, count; /* the taps, as offsets from the output pixel */
    bool correlates;
    WpEdge edge;
} Axis;

static int offset_of(Axis axis, int cell)
{
    return axis.correlates ? cell - axis.cells / 2 : axis.cells / 2 - cell;
}

static Axis make_axis(WpConvolution how, int cells, int length)
{
    Axis axis = {cells, length, .correlates = how.correlates, .edge = how.edge};
    int period = how.edge == WP_EDGE_WRAP ? length : 2 * length;
    int first = MIN(offset_of(axis, 0), offset_of(axis, cells - 1)), last = first + cells - 1;
    if (how.edge == WP_EDGE_CLAMP || how.edge == WP_EDGE_ZERO) {
        first = MAX(first, 1 - length);
        last = MIN(last, length - 1);
    } else if (cells > period) {
        first = -period / 2;
        last = first + period - 1;
    }
    axis.first = first;
    axis.count = last - first + 1;
    return axis;
}

/* For each cell of the kernel, the tap that it adds to, or WP_OUTSIDE where it only meets zeros. */
static int *map_cells(Axis axis)
{
    int *taps = g_new0(int, axis.cells);
    for (int cell = 0; cell < axis.cells; cell++)
        taps[cell] = wp_edge_index(offset_of(axis, cell) - axis.first, axis.count,
                                   axis.edge == WP_EDGE_MIRROR ? WP_EDGE_WRAP : axis.edge);
    return taps;
}

static void fold(const double *weights, const int *map, int cells, double *taps)
{
    for (int cell = 0; cell < cells; cell++)
        if (map[cell] != WP_OUTSIDE)
            taps[map[cell]] += weights[cell];
}

static float *to_floats(const double *taps, size_t count, double scale)
{
    float *weights = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        weights[i] = (float)(taps[i] * scale);
    return weights;
}

WpTaps2d wp_taps_measure(WpConvolution how, int width, int height)
{
    Axis x = make_axis(how, how.kernel->width, width);
    Axis y = make_axis(how, how.kernel->height, height);
    return (WpTaps2d){NULL, x.count, y.count, x.count, -x.first, -y.first};
}

float *wp_taps_2d(WpConvolution how, int width, int height)
{
    Axis x = make_axis(how, how.kernel->width, width);
    Axis y = make_axis(how, how.kernel->height, height);
    size_t count = (size_t)x.count * y.count;
    g_autofree double *taps = g_new0(double, count);
    g_autofree int *across = map_cells(x), *down = map_cells(y);
    for (int row = 0; row < y.cells; row++)
        if (down[row] != WP_OUTSIDE)
            fold(how.kernel->weights + (size_t)row * x.cells, across, x.cells,
                 taps + (size_t)down[row] * x.count);
    return to_floats(taps, count, how.scale);
}

WpTaps wp_taps_along(WpConvolution how, WpAxis along, int length)
{
    const WpKernel *kernel = how.kernel;
    bool across = along == WP_AXIS_X;
    Axis axis = make_axis(how, across ? kernel->width : kernel->height, length);
    g_autofree double *taps = g_new0(double, axis.count);
    g_autofree int *map = map_cells(axis);
    fold(across ? kernel->row : kernel->column, map, axis.cells, taps);
    /* The column is at most 1, so the row takes the scale. */
    return (WpTaps){to_floats(taps, axis.count, across ? how.scale : 1), axis.count, -axis.first};
}
