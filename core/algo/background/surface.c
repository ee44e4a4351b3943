#include "surface.h"

#include <string.h>

#include "core/maths/filters/spline.h"

enum { TAPS = 4 };

/* The penalty on the coefficients' second differences, and the one that settles what nothing else
 * does, beside the weight of a span's cells. */
#define STIFFNESS 1e-7
#define RIDGE 1e-13

typedef struct {
    int cells, knots;
    int stride; /* between its coefficients; the shorter axis has 1, for a narrow band */
    WpSpline *splines;
    double (*products)[TAPS * TAPS]; /* of each one's weights */
} Axis;

struct WpSurface {
    Axis x, y;
    int count, band;
    double *lower; /* the normal equations, and then their Cholesky factor: `band` a row */
    const float *weights;
};

static Axis new_axis(int cells, int spans)
{
    Axis axis = {cells, spans + TAPS - 1, 1, g_new(WpSpline, cells),
                 g_malloc_n(cells, sizeof *axis.products)};
    for (int i = 0; i < cells; i++) {
        WpSpline spline = axis.splines[i] =
            wp_spline_at((int64_t)(((i + 0.5) * spans / cells + 1) * WP_GRID_ONE));
        for (int pair = 0; pair < TAPS * TAPS; pair++)
            axis.products[i][pair] =
                (double)spline.weight[pair / TAPS] * spline.weight[pair % TAPS];
    }
    return axis;
}

WpSurface *wp_surface_new(int columns, int rows, int spans_across, int spans_down)
{
    WpSurface *surface = g_new0(WpSurface, 1);
    Axis *x = &surface->x, *y = &surface->y;
    *x = new_axis(columns, spans_across);
    *y = new_axis(rows, spans_down);
    (x->knots < y->knots ? y : x)->stride = MIN(x->knots, y->knots);
    surface->count = x->knots * y->knots;
    surface->band = (TAPS - 1) * (x->stride + y->stride) + 1;
    surface->lower = g_new(double, (size_t)surface->count * surface->band);
    return surface;
}

void wp_surface_free(WpSurface *surface)
{
    g_free(surface->x.splines);
    g_free(surface->y.splines);
    g_free(surface->x.products);
    g_free(surface->y.products);
    g_free(surface->lower);
    g_free(surface);
}

/* Indexed by the column, which is within the band and not past the diagonal. */
static double *row_of(const WpSurface *surface, int row)
{
    return surface->lower + (size_t)(row + 1) * (surface->band - 1);
}

static void add_term(const WpSurface *surface, int row, int column, double term)
{
    if (column <= row)
        row_of(surface, row)[column] += term;
}

/* The products across are summed first, and then shared among those down. */
static void add_cells(const WpSurface *surface, int row, double (*across)[TAPS])
{
    Axis x = surface->x, y = surface->y;
    memset(across, 0, x.knots * sizeof *across);
    for (int column = 0; column < x.cells;) {
        int first = x.splines[column].first;
        double sums[TAPS * TAPS] = {0};
        for (; column < x.cells && x.splines[column].first == first; column++)
            for (int pair = 0; pair < TAPS * TAPS; pair++)
                sums[pair] += surface->weights[row * x.cells + column] * x.products[column][pair];
        for (int i = 0; i < TAPS; i++)
            for (int k = i; k < TAPS; k++)
                across[first + i][k - i] += sums[i * TAPS + k];
    }
    const WpSpline *down = &y.splines[row];
    for (int pair = 0; pair < TAPS * TAPS; pair++) {
        int first = (down->first + pair / TAPS) * y.stride,
            second = (down->first + pair % TAPS) * y.stride;
        double weight = y.products[row][pair];
        for (int knot = 0; knot < x.knots; knot++) {
            for (int apart = 0; apart < MIN(TAPS, x.knots - knot); apart++) {
                int near = knot * x.stride, far = near + apart * x.stride;
                add_term(surface, first + far, second + near, weight * across[knot][apart]);
                if (apart > 0)
                    add_term(surface, first + near, second + far, weight * across[knot][apart]);
            }
        }
    }
}

/* The square of a sum of coefficients. */
static void penalize(const WpSurface *surface, int at, const int offsets[4],
                     const double factors[4], double weight)
{
    for (int pair = 0; pair < 16; pair++)
        add_term(surface, at + offsets[pair / 4], at + offsets[pair % 4],
                 weight * factors[pair / 4] * factors[pair % 4]);
}

static void add_bending(const WpSurface *surface)
{
    static const double bend[] = {1, -2, 1, 0}, twist[] = {1, -1, -1, 1};
    Axis x = surface->x, y = surface->y;
    double cells = (double)x.cells * y.cells / (x.knots - TAPS + 1) / (y.knots - TAPS + 1);
    for (int row = 0; row < y.knots; row++) {
        for (int column = 0; column < x.knots; column++) {
            int at = row * y.stride + column * x.stride;
            add_term(surface, at, at, RIDGE * cells);
            if (column + 2 < x.knots)
                penalize(surface, at, (int[]){0, x.stride, 2 * x.stride, 0}, bend,
                         STIFFNESS * cells);
            if (row + 2 < y.knots)
                penalize(surface, at, (int[]){0, y.stride, 2 * y.stride, 0}, bend,
                         STIFFNESS * cells);
            if (column + 1 < x.knots && row + 1 < y.knots)
                penalize(surface, at, (int[]){0, x.stride, y.stride, x.stride + y.stride}, twist,
                         2 * STIFFNESS * cells);
        }
    }
}

static double dot(const double *a, const double *b, int from, int to)
{
    double sum = 0;
    for (int i = from; i < to; i++)
        sum += a[i] * b[i];
    return sum;
}

static int band_start(const WpSurface *surface, int row)
{
    return MAX(0, row - surface->band + 1);
}

void wp_surface_weigh(WpSurface *surface, const float *weights)
{
    surface->weights = weights;
    memset(surface->lower, 0, sizeof *surface->lower * surface->count * surface->band);
    g_autofree void *across = g_malloc(sizeof(double[TAPS]) * surface->x.knots);
    for (int row = 0; row < surface->y.cells; row++)
        add_cells(surface, row, across);
    add_bending(surface);

    for (int row = 0; row < surface->count; row++) {
        double *own = row_of(surface, row);
        for (int column = band_start(surface, row); column <= row; column++) {
            const double *other = row_of(surface, column);
            double rest = own[column] - dot(own, other, band_start(surface, row), column);
            own[column] = column < row ? rest / other[column] : sqrt(fmax(rest, RIDGE));
        }
    }
}

static void solve(const WpSurface *surface, double *sums)
{
    for (int row = 0; row < surface->count; row++) {
        const double *own = row_of(surface, row);
        sums[row] = (sums[row] - dot(own, sums, band_start(surface, row), row)) / own[row];
    }
    for (int row = surface->count - 1; row >= 0; row--) {
        const double *own = row_of(surface, row);
        sums[row] /= own[row];
        for (int column = band_start(surface, row); column < row; column++)
            sums[column] -= own[column] * sums[row];
    }
}

static void gather(const WpSurface *surface, const float *values, double mean, double *sums,
                   double *line)
{
    Axis x = surface->x, y = surface->y;
    for (int row = 0, at = 0; row < y.cells; row++) {
        memset(line, 0, x.knots * sizeof *line);
        for (const WpSpline *spline = x.splines; spline < x.splines + x.cells; spline++, at++)
            for (int i = 0; i < TAPS && surface->weights[at] > 0; i++)
                line[spline->first + i] +=
                    (values[at] - mean) * surface->weights[at] * spline->weight[i];
        for (int i = 0; i < TAPS; i++)
            for (int knot = 0; knot < x.knots; knot++)
                sums[(y.splines[row].first + i) * y.stride + knot * x.stride] +=
                    y.splines[row].weight[i] * line[knot];
    }
}

static void evaluate(const WpSurface *surface, const double *coefficients, double mean,
                     float *fitted, double *line)
{
    Axis x = surface->x, y = surface->y;
    for (const WpSpline *down = y.splines; down < y.splines + y.cells; down++) {
        memset(line, 0, x.knots * sizeof *line);
        for (int i = 0; i < TAPS; i++)
            for (int knot = 0; knot < x.knots; knot++)
                line[knot] +=
                    down->weight[i] * coefficients[(down->first + i) * y.stride + knot * x.stride];
        for (const WpSpline *spline = x.splines; spline < x.splines + x.cells; spline++) {
            double sum = mean;
            for (int i = 0; i < TAPS; i++)
                sum += spline->weight[i] * line[spline->first + i];
            *fitted++ = (float)sum;
        }
    }
}

/* The mean goes apart, so that what the cells leave open falls back on it. */
void wp_surface_fit(WpSurface *surface, const float *values, float *fitted)
{
    double sum = 0, total = 0;
    for (int i = 0; i < surface->x.cells * surface->y.cells; i++) {
        sum += surface->weights[i] > 0 ? (double)surface->weights[i] * values[i] : 0;
        total += surface->weights[i];
    }
    double mean = total > 0 ? sum / total : 0;
    g_autofree double *sums = g_new0(double, surface->count),
                      *line = g_new(double, surface->x.knots);
    gather(surface, values, mean, sums, line);
    solve(surface, sums);
    evaluate(surface, sums, mean, fitted, line);
}
