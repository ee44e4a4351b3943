#include "surface.h"

#include <string.h>

#include "core/base/rect.h"
#include "core/maths/filters/spline.h"

enum { TAPS = 4, PAIRS = TAPS * (TAPS + 1) / 2 };

static const struct {
    int low, high;
} pairs[PAIRS] = {{0, 0}, {0, 1}, {0, 2}, {0, 3}, {1, 1}, {1, 2}, {1, 3}, {2, 2}, {2, 3}, {3, 3}};

/* The penalty on the coefficients' second differences, and the one that settles what nothing else
 * does, beside the weight of a span's cells. */
#define STIFFNESS 1e-7
#define RIDGE 1e-13

typedef double Two __attribute__((vector_size(2 * sizeof(double)), aligned(sizeof(double))));

typedef struct {
    int cells, knots;
    int stride; /* between its coefficients; the shorter axis has 1, for a narrow band */
    WpSpline *splines;
    Two (*products)[PAIRS / 2]; /* of each one's weights, for `pairs` */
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
        for (int pair = 0; pair < PAIRS; pair++)
            axis.products[i][pair / 2][pair % 2] =
                (double)spline.weight[pairs[pair].low] * spline.weight[pairs[pair].high];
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

/* The cell after the last that shares this one's coefficients. */
static int span_end(const Axis *axis, int cell)
{
    int first = axis->splines[cell].first;
    while (cell < axis->cells && axis->splines[cell].first == first)
        cell++;
    return cell;
}

static void add_block(const WpSurface *surface, int at, Two sums[PAIRS][PAIRS / 2])
{
    int across = surface->x.stride, down = surface->y.stride;
    for (int i = 0; i < PAIRS; i++) {
        int top = at + pairs[i].low * down, bottom = at + pairs[i].high * down;
        for (int k = 0; k < PAIRS; k++) {
            int left = pairs[k].low * across, right = pairs[k].high * across;
            add_term(surface, bottom + right, top + left, sums[i][k / 2][k % 2]);
            if (top != bottom && left != right)
                add_term(surface, MAX(top + right, bottom + left), MIN(top + right, bottom + left),
                         sums[i][k / 2][k % 2]);
        }
    }
}

/* Of one span each way. The products across are summed first, and then shared among those down. */
static void add_cells(const WpSurface *surface, WpRect cells)
{
    const Axis *x = &surface->x, *y = &surface->y;
    Two sums[PAIRS][PAIRS / 2] = {0};
    for (int row = cells.y; row < cells.y + cells.height; row++) {
        Two across[PAIRS / 2] = {0};
        for (int column = cells.x; column < cells.x + cells.width; column++)
            for (int k = 0; k < PAIRS / 2; k++)
                across[k] +=
                    (double)surface->weights[row * x->cells + column] * x->products[column][k];
        for (int i = 0; i < PAIRS; i++)
            for (int k = 0; k < PAIRS / 2; k++)
                sums[i][k] += y->products[row][i / 2][i % 2] * across[k];
    }
    add_block(surface,
              y->splines[cells.y].first * y->stride + x->splines[cells.x].first * x->stride, sums);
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
    Two sums = {0};
    for (; from + 1 < to; from += 2)
        sums += (Two){a[from], a[from + 1]} * (Two){b[from], b[from + 1]};
    return sums[0] + sums[1] + (from < to ? a[from] * b[from] : 0);
}

static int band_start(const WpSurface *surface, int row)
{
    return MAX(0, row - surface->band + 1);
}

void wp_surface_weigh(WpSurface *surface, const float *weights)
{
    surface->weights = weights;
    memset(surface->lower, 0, sizeof *surface->lower * surface->count * surface->band);
    for (WpRect cells = {0}; cells.y < surface->y.cells; cells.y += cells.height) {
        cells.height = span_end(&surface->y, cells.y) - cells.y;
        for (cells.x = 0; cells.x < surface->x.cells; cells.x += cells.width) {
            cells.width = span_end(&surface->x, cells.x) - cells.x;
            add_cells(surface, cells);
        }
    }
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

/* Both of these go down the cells' columns, whose loops vectorise, and across only for each knot.
 * `lines` has a row of cells for each knot down. */
static void gather(const WpSurface *surface, const float *restrict values, double mean,
                   double *sums, double *restrict lines)
{
    Axis x = surface->x, y = surface->y;
    g_autofree double *terms = g_new(double, x.cells);
    for (int row = 0; row < y.cells; row++, values += x.cells) {
        WpSpline down = y.splines[row];
        const float *weights = surface->weights + row * x.cells;
        for (int column = 0; column < x.cells; column++) {
            double term = (values[column] - mean) * weights[column];
            terms[column] = weights[column] > 0 ? term : 0;
        }
        for (int i = 0; i < TAPS; i++)
            for (int column = 0; column < x.cells; column++)
                lines[(down.first + i) * x.cells + column] += terms[column] * down.weight[i];
    }
    for (int column = 0; column < x.cells; column++)
        for (int knot = 0; knot < y.knots; knot++)
            for (int i = 0; i < TAPS; i++)
                sums[knot * y.stride + (x.splines[column].first + i) * x.stride] +=
                    x.splines[column].weight[i] * lines[knot * x.cells + column];
}

static void evaluate(const WpSurface *surface, const double *coefficients, double mean,
                     float *restrict fitted, double *restrict lines)
{
    Axis x = surface->x, y = surface->y;
    for (int knot = 0; knot < y.knots; knot++) {
        for (int column = 0; column < x.cells; column++) {
            double sum = 0;
            for (int i = 0; i < TAPS; i++)
                sum += x.splines[column].weight[i] *
                       coefficients[knot * y.stride + (x.splines[column].first + i) * x.stride];
            lines[knot * x.cells + column] = sum;
        }
    }
    for (const WpSpline *down = y.splines; down < y.splines + y.cells; down++) {
        WpSpline spline = *down;
        for (int column = 0; column < x.cells; column++) {
            double sum = mean;
            for (int i = 0; i < TAPS; i++)
                sum += spline.weight[i] * lines[(spline.first + i) * x.cells + column];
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
                      *lines = g_new0(double, (size_t)surface->y.knots * surface->x.cells);
    gather(surface, values, mean, sums, lines);
    solve(surface, sums);
    evaluate(surface, sums, mean, fitted, lines);
}
