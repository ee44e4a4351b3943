#include <cuda_runtime.h>
#include <numeric>
#include <vector>

#include "peers.h"

#if WP_HAS_NPP
#include <nppi_filtering_functions.h>
#endif

namespace
{

template <class Call>
bool repeat(int repeats, Call call)
{
    bool ok = true;
    for (int i = 0; ok && i < repeats; i++)
        ok = call();
    return cudaDeviceSynchronize() == cudaSuccess && ok;
}

bool copy(const WpPeerJob *job, int repeats)
{
    return repeat(repeats, [&] {
        return cudaMemcpyAsync(job->dst.pixels, job->src.pixels, wp_view_bytes(&job->src),
                               cudaMemcpyDeviceToDevice) == cudaSuccess;
    });
}

bool up_and_down(const WpPeerJob *job, int repeats)
{
    static void *host;
    static size_t room;
    const size_t bytes = wp_view_bytes(&job->src);
    if (bytes > room &&
        (cudaFreeHost(host) != cudaSuccess || cudaMallocHost(&host, room = bytes) != cudaSuccess))
        return false;
    return repeat(repeats, [&] {
        return cudaMemcpyAsync(job->src.pixels, host, bytes, cudaMemcpyDefault) == cudaSuccess &&
               cudaMemcpyAsync(host, job->src.pixels, bytes, cudaMemcpyDefault) == cudaSuccess;
    });
}

#if WP_HAS_NPP

// Past these radii NPP's two-dimensional filters take seconds, and are far from its best.
constexpr int MAX_SQUARE_RADIUS = 16;
constexpr int INTEGER_WEIGHT_SUM = 1 << 22;

NppStreamContext make_context()
{
    NppStreamContext context = {};
    cudaDeviceProp card;
    cudaGetDeviceProperties(&card, 0);
    context.nMultiProcessorCount = card.multiProcessorCount;
    context.nMaxThreadsPerMultiProcessor = card.maxThreadsPerMultiProcessor;
    context.nMaxThreadsPerBlock = card.maxThreadsPerBlock;
    context.nSharedMemPerBlock = card.sharedMemPerBlock;
    context.nCudaDevAttrComputeCapabilityMajor = card.major;
    context.nCudaDevAttrComputeCapabilityMinor = card.minor;
    return context;
}

// Calls an NPP filter with the arguments that all of them share around its own.
template <class Component, class... Rest, class... Own>
bool npp(NppStatus (*filter)(const Component *, int, NppiSize, NppiPoint, Component *, Rest...),
         const WpView &src, const WpView &dst, Own... own)
{
    static const NppStreamContext context = make_context();
    int pitch = src.width * static_cast<int>(wp_format_bytes(src.format));
    NppiSize size = {src.width, src.height};
    return filter(static_cast<const Component *>(src.pixels), pitch, size, {0, 0},
                  static_cast<Component *>(dst.pixels), pitch, size, own...,
                  context) == NPP_SUCCESS;
}

// One buffer for weights and one for work, kept so that allocating is not timed.
template <int SLOT>
void *device_memory(size_t bytes)
{
    static void *memory;
    static size_t size;
    if (bytes > size) {
        cudaFree(memory);
        cudaMalloc(&memory, size = bytes);
    }
    return memory;
}

template <class Weight>
const Weight *to_device(const std::vector<Weight> &weights)
{
    size_t bytes = weights.size() * sizeof(Weight);
    void *memory = device_memory<0>(bytes);
    cudaMemcpy(memory, weights.data(), bytes, cudaMemcpyHostToDevice);
    return static_cast<const Weight *>(memory);
}

// Cut at 4 sigma, where it is about as exact as ours.
std::vector<float> gaussian_weights(double sigma)
{
    int radius = static_cast<int>(ceil(4 * sigma));
    std::vector<float> weights;
    for (int i = -radius; i <= radius; i++)
        weights.push_back(static_cast<float>(exp(-0.5 * i * i / (sigma * sigma))));
    double sum = std::accumulate(weights.begin(), weights.end(), 0.0);
    for (float &weight : weights)
        weight = static_cast<float>(weight / sum);
    return weights;
}

bool is_float(const WpPeerJob *job)
{
    return job->src.format.component == WP_FLOAT;
}

template <class Filter, class... Own>
bool two_passes(const WpPeerJob *job, int repeats, Filter rows, Filter columns, Own... own)
{
    return repeat(repeats, [&] {
        return npp(rows, job->src, job->spare, own..., NPP_BORDER_REPLICATE) &&
               npp(columns, job->spare, job->dst, own..., NPP_BORDER_REPLICATE);
    });
}

bool rows_and_columns(const WpPeerJob *job, int repeats, const std::vector<float> &weights)
{
    int count = static_cast<int>(weights.size());
    if (is_float(job))
        return two_passes(job, repeats, nppiFilterRowBorder_32f_C4R_Ctx,
                          nppiFilterColumnBorder_32f_C4R_Ctx, to_device(weights), count, count / 2);

    std::vector<Npp32s> whole;
    for (float weight : weights)
        whole.push_back(static_cast<Npp32s>(lroundf(weight * INTEGER_WEIGHT_SUM)));
    return two_passes(job, repeats, nppiFilterRowBorder_8u_C4R_Ctx,
                      nppiFilterColumnBorder_8u_C4R_Ctx, to_device(whole), count, count / 2,
                      std::accumulate(whole.begin(), whole.end(), 0));
}

template <class Floats, class Bytes, class... Own>
bool one_pass(const WpPeerJob *job, int repeats, Floats floats, Bytes bytes, Own... own)
{
    return repeat(repeats, [&] {
        return is_float(job) ? npp(floats, job->src, job->dst, own...)
                             : npp(bytes, job->src, job->dst, own...);
    });
}

bool gaussian_rows_and_columns(const WpPeerJob *job, int repeats)
{
    return rows_and_columns(job, repeats, gaussian_weights(job->size));
}

bool gaussian_advanced(const WpPeerJob *job, int repeats)
{
    std::vector<float> weights = gaussian_weights(job->size);
    int count = static_cast<int>(weights.size());
    return count / 2 <= MAX_SQUARE_RADIUS &&
           one_pass(job, repeats, nppiFilterGaussAdvancedBorder_32f_C4R_Ctx,
                    nppiFilterGaussAdvancedBorder_8u_C4R_Ctx, count, to_device(weights),
                    NPP_BORDER_REPLICATE);
}

bool box_rows_and_columns(const WpPeerJob *job, int repeats)
{
    int side = 2 * static_cast<int>(job->size) + 1;
    return rows_and_columns(job, repeats,
                            std::vector<float>(side, 1.0f / static_cast<float>(side)));
}

bool box_plain(const WpPeerJob *job, int repeats)
{
    int radius = static_cast<int>(job->size), side = 2 * radius + 1;
    return radius <= MAX_SQUARE_RADIUS &&
           one_pass(job, repeats, nppiFilterBoxBorder_32f_C4R_Ctx, nppiFilterBoxBorder_8u_C4R_Ctx,
                    NppiSize{side, side}, NppiPoint{radius, radius}, NPP_BORDER_REPLICATE);
}

bool box_advanced(const WpPeerJob *job, int repeats)
{
    int radius = static_cast<int>(job->size), side = 2 * radius + 1, bytes = 0;
    NppiSize size = {job->src.width, job->src.height};
    return nppiFilterBoxBorderAdvancedGetDeviceBufferSize(size, 4, &bytes) == NPP_SUCCESS &&
           one_pass(job, repeats, nppiFilterBoxBorderAdvanced_32f_C4R_Ctx,
                    nppiFilterBoxBorderAdvanced_8u_C4R_Ctx, NppiSize{side, side},
                    NppiPoint{radius, radius}, NPP_BORDER_REPLICATE,
                    static_cast<Npp8u *>(device_memory<1>(bytes)));
}

// Only the two derivatives: NPP is not charged for the magnitude. Its 8-bit ones lose their sign.
bool sobel(const WpPeerJob *job, int repeats)
{
    return is_float(job) && repeat(repeats, [&] {
               return npp(nppiFilterSobelHorizBorder_32f_C4R_Ctx, job->src, job->dst,
                          NPP_BORDER_REPLICATE) &&
                      npp(nppiFilterSobelVertBorder_32f_C4R_Ctx, job->src, job->spare,
                          NPP_BORDER_REPLICATE);
           });
}

bool dense(const WpPeerJob *job, int repeats)
{
    int side = static_cast<int>(job->size);
    const float *weights = to_device(std::vector<float>(job->kernel, job->kernel + side * side));
    return repeat(repeats, [&] {
        bool ok = true;
        for (int i = 0; ok && i < job->frames; i++)
            ok = npp(nppiFilterBorder_32f_C1R_Ctx, wp_view_frame(job->src, job->frames, i),
                     wp_view_frame(job->dst, job->frames, i), weights, NppiSize{side, side},
                     NppiPoint{side / 2, side / 2}, NPP_BORDER_REPLICATE);
        return ok;
    });
}

// NPP takes the angle's step in degrees, and above 0.25. This one still gives 720 angles.
bool hough(const WpPeerJob *job, int repeats)
{
    constexpr int MAX_LINES = 1000;
    static const NppStreamContext context = make_context();
    const NppiSize size = {job->src.width, job->src.height};
    const NppPointPolar steps = {1, nextafterf(0.25f, 1)};
    auto *out = static_cast<NppPointPolar *>(job->dst.pixels);
    int bytes = 0;
    if (nppiFilterHoughLineGetBufferSize(size, steps, MAX_LINES, &bytes) != NPP_SUCCESS)
        return false;
    auto *work = static_cast<Npp8u *>(device_memory<1>(bytes));
    return repeat(repeats, [&] {
        return nppiFilterHoughLine_8u32f_C1R_Ctx(
                   static_cast<const Npp8u *>(job->src.pixels), size.width, size, steps,
                   static_cast<int>(job->size), out + 1, MAX_LINES, reinterpret_cast<int *>(out),
                   work, context) == NPP_SUCCESS;
    });
}

bool canny(const WpPeerJob *job, int repeats)
{
    const auto high = static_cast<Npp16s>(job->size * 4 * UINT8_MAX);
    int bytes = 0;
    if (nppiFilterCannyBorderGetBufferSize({job->src.width, job->src.height}, &bytes) !=
        NPP_SUCCESS)
        return false;
    auto *work = static_cast<Npp8u *>(device_memory<1>(bytes));
    return repeat(repeats, [&] {
        return npp(nppiFilterCannyBorder_8u_C1R_Ctx, job->src, job->dst, NPP_FILTER_SOBEL,
                   NPP_MASK_SIZE_3_X_3, static_cast<Npp16s>(high / 2), high, nppiNormL2,
                   NPP_BORDER_REPLICATE, work);
    });
}

// It knows no border, so it is not charged for that.
template <class Component, class Size, class Filter>
bool median_of(const WpPeerJob *job, int repeats, Size buffer_size, Filter filter)
{
    static const NppStreamContext context = make_context();
    const int radius = static_cast<int>(job->size), side = 2 * radius + 1;
    const int pitch = job->src.width * static_cast<int>(wp_format_bytes(job->src.format));
    const NppiSize inside = {job->src.width - 2 * radius, job->src.height - 2 * radius};
    auto start = [&](const WpView &view) {
        return reinterpret_cast<Component *>(wp_view_at(&view, radius, radius));
    };
    Npp32u bytes = 0;
    if (buffer_size(inside, {side, side}, &bytes, context) != NPP_SUCCESS)
        return false;
    auto *work = static_cast<Npp8u *>(device_memory<1>(bytes));
    return repeat(repeats, [&] {
        return filter(start(job->src), pitch, start(job->dst), pitch, inside, {side, side},
                      {radius, radius}, work, context) == NPP_SUCCESS;
    });
}

bool median(const WpPeerJob *job, int repeats)
{
    return is_float(job)
               ? median_of<Npp32f>(job, repeats, nppiFilterMedianGetBufferSize_32f_C3R_Ctx,
                                   nppiFilterMedian_32f_C3R_Ctx)
               : median_of<Npp8u>(job, repeats, nppiFilterMedianGetBufferSize_8u_C3R_Ctx,
                                  nppiFilterMedian_8u_C3R_Ctx);
}

bool bilateral(const WpPeerJob *job, int repeats)
{
    const auto range = 0.1f * UINT8_MAX, sigma = static_cast<float>(job->size / 3);
    return repeat(repeats, [&] {
        return npp(nppiFilterBilateralGaussBorder_8u_C3R_Ctx, job->src, job->dst,
                   static_cast<int>(job->size), 1, range * range, sigma * sigma,
                   NPP_BORDER_REPLICATE);
    });
}

#endif

} // namespace

extern "C" __attribute__((visibility("default"))) const WpPeer wp_peers[] = {
    {WP_PEER_COPY, "copy", copy},
    {WP_PEER_LINK, "link", up_and_down},
#if WP_HAS_NPP
    {WP_PEER_GAUSSIAN, "Row + Column", gaussian_rows_and_columns},
    {WP_PEER_GAUSSIAN, "GaussAdvanced", gaussian_advanced},
    {WP_PEER_BOX, "Row + Column", box_rows_and_columns},
    {WP_PEER_BOX, "Box", box_plain},
    {WP_PEER_BOX, "BoxAdvanced", box_advanced},
    {WP_PEER_SOBEL, "SobelHoriz + SobelVert", sobel},
    {WP_PEER_DENSE, "Filter", dense},
    {WP_PEER_HOUGH, "HoughLine", hough},
    {WP_PEER_CANNY, "Canny", canny},
    {WP_PEER_MEDIAN, "Median", median},
    {WP_PEER_BILATERAL, "BilateralGauss", bilateral},
#endif
    {},
};
