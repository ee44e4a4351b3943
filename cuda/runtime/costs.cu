// What a convolution costs. The figures are from `./run bench --only auto` on an H200 and an H100,
// in units that carry over to other cards: the time of a multiply-add at the card's peak, and that
// of a pass, in which a float is read and written.
#include "card.h"
#include "cuda/kernels/stages/correlate.cuh"
#include "cuda/kernels/stages/fft-one-pass.cuh"
#include "cuda/pixel/codec.cuh"
#include "cufft.cuh"

namespace wp
{
namespace
{

constexpr double LAUNCH_SECONDS = 4.5e-6;

// Opening cuFFT and making two plans, once the driver has cached their code.
constexpr double CUFFT_START_SECONDS = 0.01;

constexpr double PASSES_AN_FFT_UNIT = 2.45;

// For a cell of fft-one-pass.cu, which waits for its sums and not for memory.
constexpr double ONE_PASS_MULTIPLY_ADDS = 380;

// Rows take one pass at any of these lengths. Long columns take two, so tiles come out wide.
// Heights are multiples of 8, for the gathering kernel. Those of fft-columns.cu share the product's
// pass, and cost only what they add to it.
const WpFftLength ACROSS[] = {
    {64, 1},       {128, 1},      {256, 1},     {384, 1.25f}, {512, 1},     {672, 1.1f},
    {800, 1},      {1024, 1},     {1120, 1},    {1280, 1},    {1536, 1},    {1728, 1},
    {2048, 1},     {2160, 1.05f}, {2240, 1},    {2304, 1},    {2400, 1},    {2688, 1},
    {3200, 1},     {3456, 1.05f}, {4096, 1},    {4608, 1},    {5376, 1.1f}, {6144, 1.1f},
    {6400, 1.15f}, {6912, 1.2f},  {8192, 1.1f}, {},
};
const WpFftLength DOWN[] = {
    {64, 0},       {128, 1},      {144, 0},      {256, 0},      {400, 0.4f},   {480, 0.25f},
    {576, 0.25f},  {640, 1.2f},   {720, 1.25f},  {1024, 1.05f}, {1120, 1.3f},  {1200, 1.6f},
    {1280, 1.65f}, {1440, 1.35f}, {1728, 1.8f},  {2048, 1.45f}, {2560, 1.95f}, {3200, 1.95f},
    {4096, 1.75f}, {4608, 2},     {5120, 2.05f}, {6400, 2.15f}, {8192, 1.85f}, {},
};

double slower(const Gpu &gpu, double passes, double multiply_adds)
{
    return std::max(passes * gpu.pass_seconds, multiply_adds * gpu.multiply_add_seconds);
}

// What one adds where it is a pass of its own.
double epilogue_seconds(const Gpu &gpu, WpWorkload work)
{
    return work.has_epilogue ? work.values * 1.2 * gpu.pass_seconds + LAUNCH_SECONDS : 0;
}

double direct_seconds(const Gpu &gpu, WpWorkload work)
{
    const int stages = stages_2d(work.width, work.height);
    return work.values * slower(gpu, 1.3, 1.2 * work.width * work.height + 52 * stages) +
           epilogue_seconds(gpu, work) + 5 * LAUNCH_SECONDS;
}

double separable_seconds(const Gpu &gpu, WpWorkload work)
{
    const int taps = work.width + work.height;
    if (work.has_epilogue ? lucy_fuses(work.width, work.height) : fuses(work.width, work.height))
        return work.values * slower(gpu, 1.2, 1.5 * taps + 35) + work.frames * LAUNCH_SECONDS;
    return work.values * slower(gpu, 2.4, 2.3 * taps + 20) + epilogue_seconds(gpu, work) +
           work.frames * 6 * LAUNCH_SECONDS;
}

double fft_seconds(const Gpu &gpu, WpWorkload work)
{
    const CufftState state = cufft_state(gpu);
    if (state == CufftState::MISSING)
        return INFINITY;
    return work.values * PASSES_AN_FFT_UNIT * gpu.pass_seconds + 15 * LAUNCH_SECONDS +
           (state == CufftState::OPEN ? 0 : CUFFT_START_SECONDS * work.start_share);
}

double seconds(WpBackend *self, WpWorkload work)
{
    const Gpu &gpu = gpu_of(self);
    return work.method == WP_METHOD_DIRECT      ? direct_seconds(gpu, work)
           : work.method == WP_METHOD_SEPARABLE ? separable_seconds(gpu, work)
                                                : fft_seconds(gpu, work);
}

size_t conversion_bytes(WpBackend *, const WpView *view)
{
    const WpView lanes = wp_view_lanes(*view);
    return codec_kind(*view) == CodecKind::NONE ? wp_view_bytes(&lanes) : 0;
}

// At least 1, since it divides.
double attribute(Gpu &gpu, cudaDeviceAttr which)
{
    int value = 0;
    gpu.check(cudaDeviceGetAttribute(&value, which, gpu.index), "starting");
    return std::max(value, 1);
}

} // namespace

void install_costs(Gpu &gpu)
{
    gpu.seconds = seconds;
    gpu.conversion_bytes = conversion_bytes;
    gpu.round_side = 2 * MAX_ROUND_RADIUS + 1;

    // Clocks are in kHz, and memory moves twice a cycle.
    const int units = gpu.multiprocessors * wp_card_units_a_multiprocessor(gpu.capability);
    gpu.multiply_add_seconds = 1e-3 / attribute(gpu, cudaDevAttrClockRate) / units;
    const double bytes_a_second = 2e3 * attribute(gpu, cudaDevAttrMemoryClockRate) *
                                  attribute(gpu, cudaDevAttrGlobalMemoryBusWidth) / 8;
    gpu.pass_seconds = 2 * sizeof(float) / bytes_a_second;

    const double one_pass = slower(gpu, PASSES_AN_FFT_UNIT, ONE_PASS_MULTIPLY_ADDS) /
                            (PASSES_AN_FFT_UNIT * gpu.pass_seconds);
    gpu.own_fft_traits = {ACROSS, DOWN,      2.8f,
                          2,      512 << 20, {ONE_PASS_SIDE, static_cast<float>(one_pass)}};
    gpu.fft_traits = &gpu.own_fft_traits;
}

} // namespace wp
