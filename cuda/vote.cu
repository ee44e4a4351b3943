// Hough votes. A block keeps a few rows of the accumulator, or a part of one, in shared memory, and
// reads all the voters.
#include "gpu.cuh"
#include "maths/lines/search.h"

namespace wp
{
namespace
{

#ifndef VOTE_THREADS
#define VOTE_THREADS 512
#endif
#ifndef VOTE_LOADS
#define VOTE_LOADS 4
#endif
constexpr int THREADS = VOTE_THREADS, LOADS = VOTE_LOADS;
constexpr int BINS = 12 << 10;

// More voters take several launches, so that no block comes near a display's watchdog.
constexpr uint32_t VOTERS_A_LAUNCH = 4 << 20;

// With PLAIN, every voter gives 1 to every row, and the rows fit.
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
    WpVoteRow rows[ROWS];
    int64_t biases[ROWS];
#pragma unroll
    for (int r = 0; r < ROWS; r++) {
        rows[r] = wp_vote_row(&search.grid, top + r);
        biases[r] = wp_vote_bias(rows[r]) - (static_cast<int64_t>(left) << WP_LINE_BITS);
        for (unsigned i = threadIdx.x; i < width; i += THREADS)
            bins[r][i] = 0;
    }
    __syncthreads();

    const auto cast = [&](WpVoter voter) {
        const WpPoint place = wp_voter_place(voter);
#pragma unroll
        for (int r = 0; r < ROWS; r++) {
            const unsigned bin = wp_vote_bin(rows[r], biases[r], place.x, place.y);
            if (PLAIN)
                atomicAdd(&bins[r][bin], 1);
            else if (bin < width && wp_directions_agree(wp_voter_direction(voter),
                                                        rows[r].direction, search.tolerance))
                atomicAdd(&bins[r][bin], wp_voter_weight(voter));
        }
    };
    uint32_t at = first + threadIdx.x;
    for (; at + (LOADS - 1) * THREADS < end; at += LOADS * THREADS) {
        WpVoter voters[LOADS];
#pragma unroll
        for (int i = 0; i < LOADS; i++)
            voters[i] = (search.voters + at)[i * THREADS];
#pragma unroll
        for (WpVoter voter : voters)
            cast(voter);
    }
    for (; at < end; at += THREADS)
        cast(search.voters[at]);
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
    const int rows = 2 * grid.bins <= BINS ? 2 : 1;
    const bool plain = !search.ridges && !search.is_weighted && grid.bins <= BINS;
    const auto kernel = rows == 2 ? (plain ? count_votes<2, true> : count_votes<2, false>)
                                  : (plain ? count_votes<1, true> : count_votes<1, false>);
    // A vote takes about as long as a sixty-fourth of a filtered pixel.
    const int effort =
        1 + static_cast<int>(std::min(search.voter_room, VOTERS_A_LAUNCH)) * rows / 64;
    for (uint64_t first = 0; first < search.voter_room; first += VOTERS_A_LAUNCH)
        launch(gpu, kernel,
               {wp_divide_up(grid.bins, BINS), wp_divide_up(grid.angles, rows), THREADS, effort},
               search, static_cast<uint32_t>(first));
}

} // namespace wp
