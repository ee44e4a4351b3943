// Hough votes. A block keeps a few rows of the accumulator, or a part of one, in shared memory, and
// reads the voters that face their way.
#include "core/maths/lines/search.h"
#include "cuda/runtime/gpu.cuh"
#include "vote.cuh"

namespace wp
{
namespace
{

constexpr int THREADS = 512, LOADS = 8;
constexpr int BINS = 12 << 10;

// More voters take several launches, so that no block comes near a display's watchdog.
constexpr uint32_t VOTERS_A_LAUNCH = 8 << 20;

struct Span {
    uint32_t first, end;
};

// Each warp counts for itself, since the bins take all of the shared memory.
__device__ uint32_t count_before(const WpLineSearch &search, int direction)
{
    uint32_t sum = 0;
    for (int i = threadIdx.x % 32; i < direction; i += 32)
        sum += search.counts->facing[i];
    for (int distance = 16; distance > 0; distance /= 2)
        sum += __shfl_xor_sync(~0U, sum, distance);
    return sum;
}

template <class Cast>
__device__ __forceinline__ void for_voters(const WpVoter *voters, Span span, Cast cast)
{
    uint32_t at = span.first + threadIdx.x;
    for (; at + (LOADS - 1) * THREADS < span.end; at += LOADS * THREADS) {
        WpVoter loaded[LOADS];
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            loaded[i] = (voters + at)[i * THREADS];
#pragma unroll
        for (WpVoter voter : loaded)
            cast(voter);
    }
    for (; at < span.end; at += THREADS)
        cast(voters[at]);
}

// With PLAIN, every vote is 1 and the rows fit. Voters with directions take one row a block.
template <int ROWS, bool PLAIN>
__global__ void __launch_bounds__(THREADS)
    count_votes(Tiles tiles, const __grid_constant__ WpLineSearch search, uint32_t first)
{
    __shared__ uint32_t bins[ROWS][BINS / ROWS];
    const uint32_t end = min(wp_count_voters(&search), first + VOTERS_A_LAUNCH);
    if (first > 0 && first >= end)
        return;
    const int top = tiles.row() * ROWS, left = tiles.column() * BINS;
    const unsigned width = min(BINS, search.grid.bins - left);
    const WpVoteRow own = wp_vote_row(&search.grid, top + threadIdx.x % ROWS);
    WpVoteRow rows[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        rows[r] = {__shfl_sync(~0U, own.cos, r), __shfl_sync(~0U, own.sin, r), 0,
                   __shfl_sync(~0U, own.bias, r), 0};
        for (unsigned i = threadIdx.x; i < width; i += THREADS)
            bins[r][i] = 0;
    }
    __syncthreads();

    // The directions may wrap around, and then make two spans.
    Span spans[2] = {{first, end}, {0, 0}};
    if (ROWS == 1 && search.edge_candidates) {
        const int from = static_cast<uint8_t>(own.direction - search.tolerance),
                  to = from + 2 * search.tolerance + 1;
        spans[0] = {max(first, count_before(search, from)),
                    min(end, count_before(search, min(to, WP_HALF_TURN)))};
        spans[1] = {first, min(end, count_before(search, to - WP_HALF_TURN))};
    }
#pragma unroll 1
    for (int i = 0; i < 2; i++)
        for_voters(search.voters, i ? spans[1] : spans[0], [&](WpVoter voter) {
#pragma unroll
            for (int r = 0; r < ROWS; r++) {
                const uint32_t bin =
                    wp_vote_bin(rows[r], search.grid.fraction_bits, wp_voter_place(voter));
                if (PLAIN)
                    atomicAdd(&bins[r][bin], 1);
                else if (bin - left < width)
                    atomicAdd(&bins[r][bin - left], wp_voter_weight(voter));
            }
        });
    __syncthreads();

    for (int r = 0; r < min(ROWS, search.grid.angles - top); r++) {
        uint32_t *votes = search.votes + (top + r) * search.grid.bins + left;
        for (unsigned i = threadIdx.x; i < width; i += THREADS)
            votes[i] = bins[r][i] + (first > 0 ? votes[i] : 0);
    }
}

} // namespace

void vote(Gpu &gpu, const WpLineSearch &search)
{
    const WpVoteGrid &grid = search.grid;
    const int rows = !search.edge_candidates && 2 * grid.bins <= BINS ? 2 : 1;
    const bool plain = !search.is_weighted && grid.bins <= BINS;
    const auto kernel = rows == 2 ? (plain ? count_votes<2, true> : count_votes<2, false>)
                                  : (plain ? count_votes<1, true> : count_votes<1, false>);
    // A vote takes about as long as a sixty-fourth of a filtered pixel, and a direction has a sixth
    // of the voters.
    const int voters = static_cast<int>(std::min(search.voter_room, VOTERS_A_LAUNCH));
    const int effort = 1 + voters * rows / (search.edge_candidates ? 64 * 6 : 64);
    for (uint64_t first = 0; first < search.voter_room; first += VOTERS_A_LAUNCH)
        launch(gpu, kernel,
               {wp_divide_up(grid.bins, BINS), wp_divide_up(grid.angles, rows), THREADS, effort},
               search, static_cast<uint32_t>(first));
}

} // namespace wp
