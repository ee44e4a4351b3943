#include "core/backend/cpu/simd/isa.h"
#include "core/maths/drawing/shapes.h"

enum { BAND_ROWS = 64 };

typedef struct {
    const WpShape *shapes;
    int count;
    double width;
    const WpView *dst;
} Pass;

static void draw_band(const void *data, WpRect band, G_GNUC_UNUSED float *scratch)
{
    const Pass *pass = data;
    memset(wp_view_at(pass->dst, 0, band.y), 0, (size_t)band.width * band.height);
    wp_shapes_draw(pass->shapes, pass->count, pass->width, band, pass->dst);
}

void wp_cpu_mark(WpBackend *self, const WpShape *shapes, int count, double width, const WpView *dst)
{
    wp_cpu_run_tiles(self, (WpTiling){dst->width, dst->height, dst->width, BAND_ROWS, 0, draw_band,
                                      &(Pass){shapes, count, width, dst}});
}
