/* A page: the cells that show paper, however it is shaded, and straight lines across the others. */
#include "core/algo/quantile.h"
#include "mesh.h"

#define DIP_CELLS 3.0
#define AUTO_SHARE 0.5 /* of the shorter side */

/* Shares of the paper's level. A cell is a seed this close to the brightest around it. Paper has no
 * more grain, and its shading bends no more from cell to cell. What is darker than the last, beside
 * the page's bright parts, is a scanner's frame. */
#define SEED_DEPTH 0.03f
#define MOST_GRAIN 0.05f
#define MOST_BEND 0.07f
#define DARKEST 0.2f

typedef struct {
    int count;
    ptrdiff_t step;
} Line;

/* From cell to cell, where that is the same on both sides, as it is not at an edge. */
static float measure_slope(const WpMesh *mesh, int at)
{
    int x = at % mesh->columns, y = at / mesh->columns;
    float own = mesh->gray[at].paper, sum = 0;
    for (int axis = 0; axis < 2; axis++) {
        int step = axis ? mesh->columns : 1;
        bool has_before = (axis ? y : x) > 0,
             has_after = axis ? y + 1 < mesh->rows : x + 1 < mesh->columns;
        sum += fminf(has_before ? fabsf(mesh->gray[at - step].paper - own) : NAN,
                     has_after ? fabsf(mesh->gray[at + step].paper - own) : NAN);
    }
    return isnan(sum) ? 0 : sum;
}

/* The level of each cell that could be paper, and 0 for the others. */
static float *find_candidates(const WpMesh *mesh)
{
    int count = wp_mesh_count(mesh);
    float *levels = g_new(float, count);
    for (int i = 0; i < count; i++)
        levels[i] = mesh->gray[i].paper;
    float darkest = DARKEST * wp_quantile(levels, count, 0.9);
    for (int i = 0; i < count; i++)
        levels[i] = mesh->gray[i].grain;
    float grain = 3 * wp_quantile(levels, count, 0.25);
    for (int i = 0; i < count; i++) {
        WpCellLevels cell = mesh->gray[i];
        bool is_smooth =
            cell.grain <= fmaxf(MOST_GRAIN * cell.paper, grain) + measure_slope(mesh, i) / 3;
        levels[i] = cell.paper > darkest && is_smooth ? fmaxf(cell.paper, 0) : 0;
    }
    return levels;
}

/* In close print no sample is all paper, which makes a dip of a cell or two. */
static void drop_dips(const WpMesh *mesh, float *levels)
{
    g_autofree float *closed = g_memdup2(levels, wp_mesh_count(mesh) * sizeof *levels);
    wp_mesh_close(mesh, closed, DIP_CELLS * mesh->width / mesh->columns);
    for (int i = 0; i < wp_mesh_count(mesh); i++)
        if (levels[i] < (1 - SEED_DEPTH) * closed[i] &&
            mesh->gray[i].spread > 2 * MOST_GRAIN * levels[i] &&
            mesh->gray[i].sky < (1 - SEED_DEPTH) * levels[i])
            levels[i] = 0;
}

static bool is_inside(const WpMesh *mesh, int x, int y)
{
    return x >= 0 && y >= 0 && x < mesh->columns && y < mesh->rows;
}

/* From the seeds, paper goes on wherever it keeps its level or its slope: through a soft shadow of
 * any width, but not into a picture. */
static void grow(const WpMesh *mesh, const float *levels, GArray *queue, bool *is_paper)
{
    static const WpPoint ways[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}};
    for (guint next = 0; next < queue->len; next++) {
        int at = g_array_index(queue, int, next), x = at % mesh->columns, y = at / mesh->columns;
        for (const WpPoint *way = ways; way < ways + G_N_ELEMENTS(ways); way++) {
            int step = way->y * mesh->columns + way->x, ahead = at + step;
            if (!is_inside(mesh, x + way->x, y + way->y) || is_paper[ahead] || levels[ahead] == 0)
                continue;
            bool has_slope = is_inside(mesh, x - way->x, y - way->y) && is_paper[at - step];
            float change = levels[ahead] - levels[at],
                  slope = has_slope ? levels[at] - levels[at - step] : 0;
            is_paper[ahead] = fminf(fabsf(change), fabsf(change - slope)) <= MOST_BEND * levels[at];
            if (is_paper[ahead])
                g_array_append_val(queue, ahead);
        }
    }
}

/* Adds a guess for each unknown value from the known ones on its line, the more weighty the nearer.
 */
static void bridge(const float *values, Line line, double (*guesses)[2])
{
    for (int before = -1, after = 0; after <= line.count; after++) {
        if (after < line.count && isnan(values[after * line.step]))
            continue;
        bool has_both = before >= 0 && after < line.count;
        for (int i = before + 1; i < after; i++) {
            int ends[] = {before, after};
            for (int k = 0; k < 2; k++) {
                if (ends[k] < 0 || ends[k] == line.count)
                    continue;
                /* One end alone knows nothing of the gradient. */
                double weight =
                    (has_both ? 1.0 / (after - before) : 0.1 / line.count) / abs(ends[k] - i);
                guesses[i * line.step][0] += weight * values[ends[k] * line.step];
                guesses[i * line.step][1] += weight;
            }
        }
        before = after;
    }
}

/* The second round reaches the cells with no paper in their row or column. */
static void fill_in(const WpMesh *mesh, float *model)
{
    for (int round = 0; round < 2; round++) {
        g_autofree void *memory = g_malloc0(sizeof(double[2]) * wp_mesh_count(mesh));
        double(*guesses)[2] = memory;
        for (int at = 0; at < wp_mesh_count(mesh); at += mesh->columns)
            bridge(model + at, (Line){mesh->columns, 1}, guesses + at);
        for (int at = 0; at < mesh->columns; at++)
            bridge(model + at, (Line){mesh->rows, mesh->columns}, guesses + at);
        for (int at = 0; at < wp_mesh_count(mesh); at++)
            if (guesses[at][1] > 0)
                model[at] = (float)(guesses[at][0] / guesses[at][1]);
    }
}

double wp_mesh_fit_paper(WpMesh *mesh, double size)
{
    if (isnan(size))
        size =
            fmax(wp_mesh_least_auto_size(mesh), floor(AUTO_SHARE * MIN(mesh->width, mesh->height)));
    int count = wp_mesh_count(mesh);
    g_autofree float *levels = find_candidates(mesh);
    drop_dips(mesh, levels);
    g_autofree float *closed = g_memdup2(levels, count * sizeof *levels);
    wp_mesh_close(mesh, closed, size);
    g_autofree bool *is_paper = g_new(bool, count);
    g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(int));
    for (int i = 0; i < count; i++)
        if ((is_paper[i] = levels[i] > (1 - SEED_DEPTH) * closed[i]))
            g_array_append_val(queue, i);
    grow(mesh, levels, queue, is_paper);

    for (int color = 0; queue->len > 0 && color < mesh->colors; color++) {
        float *model = mesh->model + (size_t)color * count;
        for (int i = 0; i < count; i++)
            model[i] = is_paper[i] ? mesh->levels[color * count + i].paper : NAN;
        fill_in(mesh, model);
    }
    return size;
}
