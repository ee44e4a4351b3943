#include "core/backend/primitives/shear-profiles.h"
#include "core/backend/cpu/simd/isa.h"

static void add_strip(const WpShear *shear, WpShearTaps taps, const float *strip,
                      float *restrict profile)
{
    int end = MIN(wp_shear_length(shear), shear->lines - 3 - taps.first);
    for (int y = MAX(0, -taps.first); y < end; y++)
        profile[y] += wp_shear_apply(taps, strip, y);
}

static void project(const void *data, WpRect one, float *profile)
{
    const WpShear *shear = data;
    int group = one.x, slope = one.y, length = wp_shear_length(shear);
    memset(profile, 0, length * sizeof *profile);
    for (int strip = wp_shear_first_strip(shear, group);
         strip < wp_shear_first_strip(shear, group + 1); strip++)
        add_strip(shear, wp_shear_taps(shear, slope, group, strip),
                  shear->cells + (size_t)strip * shear->lines, profile);
    double energy = 0;
    for (int y = 0; y < length; y++)
        energy += profile[y] * profile[y];
    size_t index = (size_t)slope * shear->groups + group;
    shear->energies[index] = (float)energy;
    if (shear->profiles)
        memcpy(shear->profiles + index * length, profile, length * sizeof *profile);
}

void WP_KERNEL(shear_profiles)(WpBackend *self, const WpTask *task)
{
    const WpShear *shear = task->args.data;
    wp_cpu_run_tiles(self, (WpTiling){shear->groups, shear->slopes, 1, 1, wp_shear_length(shear),
                                      project, shear});
}
