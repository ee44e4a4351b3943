/* What a convolution costs on one thread, in nanoseconds, from `./run bench --only auto`. */
#include "isa.h"

#define A_VALUE 0.9
#define A_VECTOR_OF_TAPS 0.22
#define AN_FFT_CELL (0.7 + 8.0 / WP_VECTOR_FLOATS)
#define TO_START 20000.0

/* Multiples of the widest vector. Factors of 4 are the fastest, and the cost grows with
 * log2(length). */
static const WpFftLength lengths[] = {
    {16, 0.5f},    {32, 0.7f},    {48, 0.8f},    {64, 0.75f},   {96, 0.95f},   {128, 0.95f},
    {160, 1.1f},   {192, 1.05f},  {256, 1},      {320, 1.15f},  {384, 1.25f},  {512, 1.2f},
    {640, 1.35f},  {768, 1.3f},   {1024, 1.25f}, {1280, 1.4f},  {1536, 1.5f},  {2048, 1.5f},
    {2304, 1.65f}, {2560, 1.65f}, {3072, 1.65f}, {4096, 1.65f}, {5120, 1.85f}, {6144, 1.95f},
    {8192, 2},     {0},
};

const WpFftTraits wp_cpu_fft_traits = {
    .across = lengths, .down = lengths, .other_cost = 1, .copies = 1, .group_bytes = 8 << 20};

double wp_cpu_seconds(WpBackend *self, WpWorkload work)
{
    int taps =
        work.method == WP_METHOD_DIRECT ? work.width * work.height : work.width + work.height;
    double each = work.method == WP_METHOD_FFT
                      ? AN_FFT_CELL
                      : A_VALUE + taps * A_VECTOR_OF_TAPS / WP_VECTOR_FLOATS;
    return (TO_START + work.values * each / wp_cpu_speedup(self)) * 1e-9;
}
