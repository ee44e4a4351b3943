#include "core/backend/primitives/measure-stars.h"
#include "core/backend/cpu/simd/isa.h"

enum { STARS_A_TILE = 16 };

static void measure_some(const void *survey, WpRect some, G_GNUC_UNUSED float *scratch)
{
    for (int index = some.x; index < some.x + some.width; index++)
        wp_measure_star(survey, index);
}

void WP_KERNEL(measure_stars)(WpBackend *self, const WpTask *task)
{
    const WpStarSurvey *survey = task->args.data;
    wp_cpu_run_tiles(self, (WpTiling){survey->count, 1, STARS_A_TILE, 1, 0, measure_some, survey});
}
