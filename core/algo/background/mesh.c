#include "mesh.h"

#include "core/algo/quantile.h"
#include "core/backend/primitives/spline-up.h"
#include "core/maths/stars/sky.h"

/* A square image has USUAL_CELLS a side, and up to MOST_CELLS for a small size. */
enum { USUAL_CELLS = 72, MOST_CELLS = 360, CELLS_A_SIZE = 3, LEAST_CELL = 8, RIM = 2 };
enum { MEDIAN_SAMPLES = 4096, PARTS = 64 };

static double usual_cell(int width, int height)
{
    return fmax(LEAST_CELL, sqrt((double)width * height) / USUAL_CELLS);
}

double wp_mesh_least_auto_size(const WpMesh *mesh)
{
    return ceil(CELLS_A_SIZE * usual_cell(mesh->width, mesh->height));
}

static void mix_colors(WpMesh *mesh)
{
    float share = 1.0f / (float)mesh->colors;
    for (int i = 0; i < wp_mesh_count(mesh) * mesh->colors; i++) {
        WpCellLevels *gray = &mesh->gray[i % wp_mesh_count(mesh)], color = mesh->levels[i];
        gray->sky += share * color.sky;
        gray->spread += share * color.spread;
        gray->paper += share * color.paper;
        gray->grain += share * color.grain;
        gray->lean += share * color.lean;
    }
}

WpMesh wp_mesh_measure(WpBackend *backend, const WpView *image, double size, double rounding)
{
    double usual = usual_cell(image->width, image->height);
    double cell =
        fmax(fmin(usual, size / CELLS_A_SIZE), fmax(LEAST_CELL, usual * USUAL_CELLS / MOST_CELLS));
    WpCellSurvey survey = {*image,
                           (int)MAX(1, round(image->width / cell)),
                           (int)MAX(1, round(image->height / cell)),
                           (int)MIN(ceil(cell / 2), WP_CELL_SIDE),
                           (float)(3 * rounding),
                           NULL};
    WpMesh mesh = {image->width, image->height,        survey.columns,
                   survey.rows,  image->format.colors, .samples = survey.side * survey.side};
    int count = wp_mesh_count(&mesh) * mesh.colors;
    g_auto(WpBuffer) there =
        wp_buffer_new_floats(backend, sizeof(WpCellLevels) / sizeof(float), count);
    survey.levels = there.view.pixels;
    wp_measure_cells(backend, &survey);
    mesh.levels = g_new0(WpCellLevels, count);
    mesh.gray = g_new0(WpCellLevels, wp_mesh_count(&mesh));
    mesh.model = g_new0(float, count);
    wp_backend_read(backend, &there.view, mesh.levels);
    mix_colors(&mesh);
    return mesh;
}

void wp_mesh_clear(WpMesh *mesh)
{
    g_free(mesh->levels);
    g_free(mesh->gray);
    g_free(mesh->model);
}

double wp_mesh_lean(const WpMesh *mesh)
{
    double sum = 0;
    for (int i = 0; i < wp_mesh_count(mesh); i++)
        sum += mesh->gray[i].lean;
    return sum / wp_mesh_count(mesh);
}

/* Bilinear, at a place in PARTS of a cell. */
static float interpolate(const WpMesh *mesh, const float *model, WpPoint place)
{
    WpSkySpan across = wp_sky_span(place.x, PARTS * mesh->columns, mesh->columns);
    WpSkySpan down = wp_sky_span(place.y, PARTS * mesh->rows, mesh->rows);
    float ends[2];
    for (int i = 0; i < 2; i++) {
        const float *row = model + (size_t)(i ? down.second : down.first) * mesh->columns;
        ends[i] = row[across.first] + across.share * (row[across.second] - row[across.first]);
    }
    return ends[0] + down.share * (ends[1] - ends[0]);
}

/* That of the cells themselves would be off by up to a cell's step of a gradient. */
WpPixel wp_mesh_median(const WpMesh *mesh)
{
    g_autofree float *levels = g_new(float, MEDIAN_SAMPLES);
    float medians[3] = {0};
    for (int color = 0; color < mesh->colors; color++) {
        for (int i = 0; i < MEDIAN_SAMPLES; i++)
            levels[i] = interpolate(mesh, mesh->model + (size_t)color * wp_mesh_count(mesh),
                                    wp_strewn(i, PARTS * mesh->columns, PARTS * mesh->rows));
        medians[color] = wp_quantile(levels, MEDIAN_SAMPLES, 0.5);
    }
    return wp_pixel(medians[0], medians[1 % mesh->colors], medians[2 % mesh->colors], 1);
}

/* A gradient goes on into the rim. */
static void extend(float *first, ptrdiff_t step, int cells)
{
    float *last = first + (cells - 1) * step;
    ptrdiff_t inwards = cells > 1 ? step : 0;
    for (int i = 1; i <= RIM; i++) {
        first[-i * step] = *first + (float)i * (*first - first[inwards]);
        last[i * step] = *last + (float)i * (*last - last[-inwards]);
    }
}

static WpGrid grid_of(int cells, int length)
{
    int64_t step = cells * WP_GRID_ONE / length;
    return (WpGrid){cells + 2 * RIM, RIM * WP_GRID_ONE + (step - WP_GRID_ONE) / 2, step};
}

void wp_mesh_spread(WpBackend *backend, const WpMesh *mesh, const WpView *dst)
{
    WpView shape = wp_view_lanes(*dst);
    shape.width = mesh->columns + 2 * RIM;
    shape.height = mesh->rows + 2 * RIM;
    int lanes = wp_format_lanes(shape.format);
    ptrdiff_t pitch = (ptrdiff_t)shape.width * lanes;
    g_autofree float *rimmed = g_malloc0(wp_view_bytes(&shape));
    for (int row = 0; row < mesh->rows; row++) {
        for (int lane = 0; lane < lanes; lane++) {
            float *out = rimmed + (row + RIM) * pitch + RIM * lanes + lane;
            const float *in =
                mesh->model + ((size_t)(lane % mesh->colors) * mesh->rows + row) * mesh->columns;
            for (int column = 0; column < mesh->columns; column++)
                out[column * lanes] = lane < 3 ? in[column] : 1;
            extend(out, lanes, mesh->columns);
        }
    }
    for (ptrdiff_t at = 0; at < pitch; at++)
        extend(rimmed + RIM * pitch + at, pitch, mesh->rows);

    g_auto(WpBuffer) coarse = wp_buffer_new(backend, shape);
    wp_backend_write(backend, rimmed, &coarse.view);
    wp_spline_up(backend, &coarse.view, dst, grid_of(mesh->columns, mesh->width),
                 grid_of(mesh->rows, mesh->height), WP_EDGE_CLAMP);
}
