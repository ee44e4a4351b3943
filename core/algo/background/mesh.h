/* An image's background on a mesh of cells: measured on a back end, and made smooth on the host. */
#pragma once

#include "core/backend/buffer.h"
#include "core/backend/primitives/measure-cells.h"

typedef struct {
    int width, height; /* of the image */
    int columns, rows, colors;
    int samples;          /* in a cell */
    WpCellLevels *levels; /* a mesh for each colour */
    WpCellLevels *gray;   /* their mean */
    float *model;         /* a mesh for each colour, which one of the two fits fills in */
} WpMesh;

static inline int wp_mesh_count(const WpMesh *mesh)
{
    return mesh->columns * mesh->rows;
}

/* mesh.c */

/* `size` is the least width of what counts as background, or NaN for what an automatic one needs.
 */
WpMesh wp_mesh_measure(WpBackend *backend, const WpView *image, double size, double rounding);
void wp_mesh_clear(WpMesh *mesh);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpMesh, wp_mesh_clear)

/* No automatic size is less, so the mesh is the same once that size has been stored. */
double wp_mesh_least_auto_size(const WpMesh *mesh);

/* Above 0 where what stands out is mostly bright, as stars are, and below where it is dark. */
double wp_mesh_lean(const WpMesh *mesh);

WpPixel wp_mesh_median(const WpMesh *mesh);

/* The model at every pixel. */
void wp_mesh_spread(WpBackend *backend, const WpMesh *mesh, const WpView *dst);

/* closing.c */

/* The morphological closing, in place: it fills the dips that are narrower than `size`, and keeps
 * steps. Its window may pass the border, so a dip along that stays. NaN counts as a dip. */
void wp_mesh_close(const WpMesh *mesh, float *values, double size);

/* sky.c and paper.c. They take NaN for an automatic size, and return the size. */

double wp_mesh_fit_sky(WpMesh *mesh, double size);
double wp_mesh_fit_paper(WpMesh *mesh, double size);
