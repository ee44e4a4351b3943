#include "core/backend/primitives/find-star-peaks.h"
#include "cuda/kernels/stages/sky-pixels.cuh"

namespace wp
{
namespace
{

constexpr int USUAL_PEAKS = 1 << 16;

// It counts all peaks, also those that find no room.
__global__ void __launch_bounds__(THREADS)
    find_peaks(Tiles tiles, WpPeakSearch search, WpPeak *peaks, unsigned room, unsigned *count)
{
    for_my_pixels(tiles, search.sky, [&](int x, int y) {
        WpPeak peak;
        if (!wp_peak_at(&search, x, y, &peak))
            return;
        const unsigned place = atomicAdd(count, 1);
        if (place < room)
            peaks[place] = peak;
    });
}

} // namespace

void find_star_peaks(Gpu &gpu, const WpTask *task)
{
    const WpPeakSearch *search = &WP_ARGS(WpPeakSearch, task);
    for (int room = USUAL_PEAKS, count = 0; gpu.ready(); room = count) {
        Scratch counter(gpu, 1, 1), found(gpu, sizeof(WpPeak) / sizeof(float), room);
        counter.zero();
        launch(gpu, find_peaks, over_pixels(search->sky), *search, found.as<WpPeak>(),
               static_cast<unsigned>(room), counter.as<unsigned>());
        gpu.download(&gpu, &counter.view, &count);
        if (count > room)
            continue;

        WpView filled = found.view;
        filled.height = count;
        g_byte_array_set_size(task->reply, wp_view_bytes(&filled));
        gpu.download(&gpu, &filled, task->reply->data);
        return;
    }
}

} // namespace wp
