/* The accumulator's size, its limits and its picture. */
#include <glib/gi18n-lib.h>

#include "lines.h"

/* Cells are numbered in 31 bits, and these take 2 GB. */
#define MAX_CELLS 5e8

enum { SPARE_BINS = 6 };

double wp_angle_span(WpLineBins bins)
{
    return bins.angle_max - bins.angle_min + (bins.angle_min > bins.angle_max ? 180 : 0);
}

/* The last angle counts too, unless it is the first again. */
static double count_angles(WpLineBins bins)
{
    double steps = wp_angle_span(bins) / bins.angle_step;
    return wp_angle_span(bins) < 180 ? floor(steps + 1e-9) + 1 : ceil(steps - 1e-9);
}

static double steps_on_diagonal(WpLineBins bins, int width, int height)
{
    return ceil(hypot(width, height) / bins.rho_step);
}

/* Rounding the sine and cosine can move a vote past the diagonal's ends. */
static double count_bins(WpLineBins bins, int width, int height)
{
    double steps = steps_on_diagonal(bins, width, height);
    return steps + SPARE_BINS * ceil(1 / bins.rho_step) +
           floor(ldexp(steps * (width + height), -30));
}

bool wp_accumulator_fits(WpLineBins bins, int width, int height, bool as_picture, GError **error)
{
    double angles = count_angles(bins), cells = angles * count_bins(bins, width, height);
    double rows = 2 * steps_on_diagonal(bins, width, height) + 1;
    if (cells > MAX_CELLS)
        wp_refuse(error,
                  _("with these steps the accumulator would have %.0f million cells, and the limit "
                    "is %.0f million; raise angle-step or rho-step"),
                  ceil(cells / 1e6), MAX_CELLS / 1e6);
    else if (as_picture && MAX(angles, rows) > WP_MAX_SIDE)
        wp_refuse(error,
                  _("with these steps the accumulator's picture would be %.0f×%.0f, and the limit "
                    "is %d a side; raise angle-step or rho-step"),
                  angles, rows, WP_MAX_SIDE);
    else
        return true;
    return false;
}

/* A picture is drawn from a copy of the votes, and has two rows of 16 bits for each bin. */
double wp_accumulator_bytes(WpLineBins bins, int width, int height, bool as_picture)
{
    return count_angles(bins) * count_bins(bins, width, height) * sizeof(uint32_t) *
           (as_picture ? 3 : 1);
}

WpVoteGrid wp_accumulator_grid(WpLineBins bins, int width, int height)
{
    int count = (int)count_bins(bins, width, height);
    return (WpVoteGrid){(uint64_t)ldexp(bins.angle_min / 360, 64),
                        (uint64_t)ldexp(bins.angle_step / 360, 64),
                        (int)count_angles(bins),
                        count,
                        32 - (int)g_bit_storage(count),
                        (int32_t)lround(ldexp(1 / bins.rho_step, 32 - (int)g_bit_storage(count))),
                        width,
                        height};
}

WpImage *wp_accumulator_draw(WpBackend *backend, const WpLineFinds *finds, WpLineBins bins,
                             double gain)
{
    const WpVoteGrid *grid = &finds->grid;
    size_t cells = (size_t)grid->angles * grid->bins;
    g_autofree uint32_t *votes =
        wp_backend_ok(backend) ? wp_pixels_alloc(cells * sizeof *votes, &backend->error) : NULL;
    if (!votes)
        return NULL;
    wp_backend_read(backend, &finds->votes.view, votes);
    int middle = (int)steps_on_diagonal(bins, grid->width, grid->height);
    WpImage *picture =
        wp_backend_ok(backend)
            ? wp_image_new(grid->angles, 2 * middle + 1,
                           (WpFormat){WP_U16, WP_PERCEPTUAL, 1, false}, &backend->error)
            : NULL;
    if (!picture)
        return NULL;

    uint32_t most = 1;
    for (size_t i = 0; i < cells; i++)
        most = MAX(most, votes[i]);
    memset(picture->pixels, 0, wp_image_bytes(picture));
    uint16_t *levels = (uint16_t *)picture->pixels;
    for (int x = 0; x < grid->angles; x++) {
        int top = middle + wp_vote_row(grid, x).first_bin;
        for (int y = MAX(top, 0); y < MIN(top + grid->bins, picture->height); y++)
            levels[(size_t)y * grid->angles + x] =
                wp_level_of_float((float)(gain * votes[(size_t)x * grid->bins + y - top] / most));
    }
    return picture;
}
