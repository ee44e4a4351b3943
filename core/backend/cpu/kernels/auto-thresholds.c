#include "core/backend/primitives/auto-thresholds.h"
#include "core/backend/cpu/simd/isa.h"

static void count_candidates(const void *search, WpRect team, float *scratch)
{
    wp_thresholds_count(search, team.x, (WpStrengthHistogram *)scratch);
}

void WP_KERNEL(auto_thresholds)(WpBackend *self, const WpTask *task)
{
    const WpThresholdSearch *search = task->args.data;
    wp_cpu_run_teams(self, wp_thresholds_teams(search->shape), sizeof(WpStrengthHistogram),
                     count_candidates, search);
    if (wp_backend_ok(self))
        wp_thresholds_choose(search, search->histogram);
}
