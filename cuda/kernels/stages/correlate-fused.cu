// The strips of strip.cuh, without an epilogue.
#include "strip.cuh"

namespace wp
{

bool fuses(int across, int down)
{
    return across == down && across % 2 == 1 && across >= 3 && across / 2 <= strip::MAX_RADIUS;
}

bool correlate_fused(Gpu &gpu, const WpTask *task)
{
    if (!strip::takes(task))
        return false;
    reading_and_writing(gpu, *task->in, task->out, [&](auto from, auto to) {
        strip::correlate(gpu, from, Storing<decltype(to)>(to), task);
    });
    return true;
}

} // namespace wp
