#include "maths/marks.h"
#include "isa.h"

enum { BAND_ROWS = 64 };

typedef struct {
    const WpMark *marks;
    int count;
    double width;
    const WpView *dst;
} Task;

static void mark_band(const void *data, WpRect band, G_GNUC_UNUSED float *scratch)
{
    const Task *task = data;
    memset(wp_view_at(task->dst, 0, band.y), 0, (size_t)band.width * band.height);
    wp_marks_draw(task->marks, task->count, task->width, band, task->dst);
}

void wp_cpu_mark(WpBackend *self, const WpMark *marks, int count, double width, const WpView *dst)
{
    wp_cpu_run_tiles(self, (WpTiling){dst->width, dst->height, dst->width, BAND_ROWS, 0, mark_band,
                                      &(Task){marks, count, width, dst}});
}
