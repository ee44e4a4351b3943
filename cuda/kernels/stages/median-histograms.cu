// Large windows. A thread walks down a column of a tile with a histogram of its window, which each
// step changes by the rim (Huang 1979). Bytes are their own bins. Wider values are sorted tile by
// tile, and cut into as many bins; the answer is then sought in one bin's list (Weiss 2025).
#include <cub/device/device_radix_sort.cuh>

#include "median.cuh"

namespace wp
{
namespace
{

constexpr int BINS = 256, HIDDEN_BIN = BINS, WALKERS = 64, THREADS = 256, CELLS_A_THREAD = 4;

// Few warps fit beside their histograms, so each must have much under way: so many bins, columns of
// the rim, or places of a bin's list.
constexpr int BINS_AT_ONCE = 8, COLUMNS_AT_ONCE = 8, PLACES_AT_ONCE = 16;

// An item holds a cell's tile, key, row and column.
using Item = unsigned long long;
constexpr int SIDE_BITS = 10, PLACE_BITS = 2 * SIDE_BITS, MAX_TILES = 1 << (64 - 32 - PLACE_BITS);

// Two bins share a word. A code holds that word's offset in bytes, and in its low bits the shift.
__device__ __forceinline__ unsigned code_of(unsigned bin)
{
    return bin / 2 * WALKERS * 4 + bin % 2 * 16;
}

// Tiles of one channel each, with their margins.
struct Batch {
    WpView src, dst;
    WpEdge edge;
    WpRankWindow window;
    WpPoint inner, outer; // a tile's size without its margins, and with them
    int columns;          // of tiles
    int first, count;
    int key_bits, bin_size; // the latter is a multiple of PLACES_AT_ONCE

    uint16_t *codes;  // for each cell
    Item *items;      // null for bytes
    uint32_t *places; // of the sorted items, as two shorts

    __host__ __device__ int cells() const
    {
        return outer.x * outer.y;
    }

    __device__ int channel(int tile) const
    {
        return (first + tile) % wp_format_channels(src.format);
    }

    __device__ WpPoint corner(int tile) const
    {
        const int index = (first + tile) / wp_format_channels(src.format);
        return {index % columns * inner.x, index / columns * inner.y};
    }

    // Keys count from the lowest here.
    __device__ uint32_t key_bias() const
    {
        return key_bits == 32 ? 1U << 31 : 0;
    }

    __device__ uint32_t key_mask() const
    {
        return ~0U >> (32 - key_bits);
    }

    __device__ uint32_t key_in(Item item) const
    {
        return static_cast<uint32_t>(item >> PLACE_BITS) & key_mask();
    }
};

template <class Body>
__device__ __forceinline__ void for_own_cells(Tiles tiles, const Batch &batch, Body body)
{
    const int first = tiles.column() * THREADS * CELLS_A_THREAD + threadIdx.x;
    const size_t start = static_cast<size_t>(tiles.row()) * batch.cells();
#pragma unroll
    for (int i = 0; i < CELLS_A_THREAD; i++)
        if (first + i * THREADS < batch.cells())
            body(start, first + i * THREADS);
}

__global__ void __launch_bounds__(THREADS)
    read_cells(Tiles tiles, const __grid_constant__ Batch batch)
{
    const int tile = tiles.row(), channel = batch.channel(tile), radius = batch.window.radius;
    const WpPoint corner = batch.corner(tile);
    for_own_cells(tiles, batch, [&](size_t start, int cell) {
        const int x = cell % batch.outer.x, y = cell / batch.outer.x;
        const int32_t key =
            key_at(batch.src, batch.edge, corner.x + x - radius, corner.y + y - radius, channel);
        const Item ranked = static_cast<Item>(tile) << batch.key_bits |
                            ((key + batch.key_bias()) & batch.key_mask());
        if (batch.items)
            batch.items[start + cell] = ranked << PLACE_BITS | y << SIDE_BITS | x;
        else
            batch.codes[start + cell] = code_of(min(key, HIDDEN_BIN));
    });
}

__global__ void __launch_bounds__(THREADS)
    cut_into_bins(Tiles tiles, const __grid_constant__ Batch batch)
{
    uint32_t *places = batch.places + static_cast<size_t>(tiles.row()) * BINS * batch.bin_size;
    for_own_cells(tiles, batch, [&](size_t start, int rank) {
        const Item item = batch.items[start + rank];
        const int x = item % (1 << SIDE_BITS), y = (item >> SIDE_BITS) % (1 << SIDE_BITS);
        const bool is_hidden = batch.key_in(item) == batch.key_mask();
        batch.codes[start + y * batch.outer.x + x] =
            code_of(is_hidden ? HIDDEN_BIN : rank / batch.bin_size);
        places[rank] = y << 16 | x;
    });
}

// A thread's own. Its additions are atomic only so that it need not wait for them.
struct Histogram {
    static constexpr int WORDS_AT_ONCE = BINS_AT_ONCE / 2;
    uint32_t *words;
    int group, below; // of bins, with the last answer; and how many of the window lie under it

    __device__ void change(unsigned code, int sign)
    {
        auto *word = reinterpret_cast<char *>(words) + code / (WALKERS * 4) * (WALKERS * 4);
        atomicAdd(reinterpret_cast<uint32_t *>(word), __funnelshift_l(0, sign, code));
        below += sign * static_cast<int>((code - code_of(group * BINS_AT_ONCE)) >> 31);
    }

    __device__ int hidden() const
    {
        return static_cast<int>(words[HIDDEN_BIN / 2 * WALKERS]);
    }

    __device__ int count(uint32_t (&pairs)[WORDS_AT_ONCE]) const
    {
        uint32_t sums = 0;
#pragma unroll
        for (int i = 0; i < WORDS_AT_ONCE; i++)
            sums += pairs[i] = words[(group * WORDS_AT_ONCE + i) * WALKERS];
        return static_cast<int>((sums & 0xffff) + (sums >> 16));
    }

    // Returns the rank's bin, and leaves in `rank` its rank within that.
    __device__ int seek(int &rank)
    {
        uint32_t pairs[WORDS_AT_ONCE];
        for (bool is_found = false; !is_found;) {
            const bool goes_down = below > rank;
            group -= goes_down;
            const int here = count(pairs);
            below -= goes_down ? here : 0;
            const bool goes_up = below + here <= rank;
            group += goes_up;
            below += goes_up ? here : 0;
            is_found = !goes_up && below <= rank;
        }
        int bin = group * BINS_AT_ONCE, left = rank -= below;
#pragma unroll
        for (int i = 0; i < BINS_AT_ONCE - 1; i++) {
            left -= static_cast<int>(pairs[i / 2] >> i % 2 * 16 & 0xffff);
            bin += left >= 0;
            rank = left >= 0 ? left : rank;
        }
        return bin;
    }
};

struct Places {
    uint4 fours[PLACES_AT_ONCE / 4];

    __device__ explicit Places(const uint32_t *first)
    {
#pragma unroll
        for (int i = 0; i < PLACES_AT_ONCE / 4; i++)
            fours[i] = __ldg(reinterpret_cast<const uint4 *>(first) + i);
    }

    // A bit for each that lies in the window.
    template <bool SQUARE>
    __device__ uint32_t members(WpPoint middle, WpRankWindow window) const
    {
        uint32_t bits = 0;
#pragma unroll
        for (int i = PLACES_AT_ONCE - 1; i >= 0; i--) {
            const uint4 four = fours[i / 4];
            const uint32_t place = i % 4 == 0   ? four.x
                                   : i % 4 == 1 ? four.y
                                   : i % 4 == 2 ? four.z
                                                : four.w;
            const uint32_t x = (place & 0xffff) - middle.x, y = (place >> 16) - middle.y;
            const uint32_t excess = SQUARE ? max(x * x, y * y) - window.radius * window.radius - 1
                                           : x * x + y * y - window.limit - 1;
            bits = __funnelshift_l(excess, bits, 1); // its sign
        }
        return bits;
    }
};

// The index in the tile's list of the window's member that `skipped` others precede, from `at` on.
__device__ __forceinline__ int find_member(const uint32_t *places, int at, int skipped,
                                           WpPoint middle, WpRankWindow window)
{
    const bool is_square = window.limit == wp_window_limit(window.radius, true);
    uint32_t bits = 0;
    for (Places next(places + at); skipped >= 0; skipped -= wp_count_bits(bits)) {
        const Places these = next;
        next = Places(places + (at += PLACES_AT_ONCE));
        bits =
            is_square ? these.members<true>(middle, window) : these.members<false>(middle, window);
    }
    return at - PLACES_AT_ONCE + wp_find_bit(bits, skipped + wp_count_bits(bits));
}

// For each column of the window, from its middle: the cell that a step brings, and that it takes.
// The padding brings and takes the same one.
struct Rim {
    int2 offsets[2 * WP_MAX_RANK_RADIUS + COLUMNS_AT_ONCE];
    int area;

    __device__ void load(const uint16_t *middle, int first, uint2 (&codes)[COLUMNS_AT_ONCE]) const
    {
#pragma unroll
        for (int i = 0; i < COLUMNS_AT_ONCE; i++)
            codes[i] = {__ldg(middle + offsets[first + i].x), __ldg(middle + offsets[first + i].y)};
    }
};

// Of the window's column that lies between two offsets of the rim.
__device__ __forceinline__ void add_column(Histogram &histogram, const uint16_t *middle, int2 ends,
                                           int pitch)
{
    constexpr int AT_ONCE = 2 * COLUMNS_AT_ONCE;
    for (int at = ends.x; at > ends.y; at -= AT_ONCE * pitch) {
        unsigned codes[AT_ONCE];
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            codes[i] = __ldg(middle + max(at - i * pitch, ends.y + pitch));
#pragma unroll
        for (int i = 0; i < AT_ONCE; i++)
            histogram.change(codes[i], at - i * pitch > ends.y);
    }
}

__global__ void __launch_bounds__(WALKERS, 4)
    walk_columns(Tiles tiles, const __grid_constant__ Batch batch, const __grid_constant__ Rim rim)
{
    __shared__ uint32_t words[(HIDDEN_BIN / 2 + 1) * WALKERS];
    const int tile = tiles.row(), column = tiles.column() * WALKERS + threadIdx.x;
    const int radius = batch.window.radius, pitch = batch.outer.x;
    const WpPoint corner = batch.corner(tile);
    if (column >= batch.inner.x || corner.x + column >= batch.dst.width)
        return;
    const size_t start = static_cast<size_t>(tile) * batch.cells();
    const uint16_t *middle = batch.codes + start + radius * (pitch + 1) + column;
    const uint32_t *places = batch.places + static_cast<size_t>(tile) * BINS * batch.bin_size;

    Histogram histogram = {words + threadIdx.x, 0, 0};
    for (int i = 0; i <= HIDDEN_BIN / 2; i++)
        histogram.words[i * WALKERS] = 0;
    for (int i = 0; i <= 2 * radius; i++)
        add_column(histogram, middle, rim.offsets[i], pitch);

    const int channels = wp_format_channels(batch.dst.format), channel = batch.channel(tile);
    const int rows = min(batch.inner.y, batch.dst.height - corner.y);
    uint2 next[COLUMNS_AT_ONCE] = {};
    if (rows > 1)
        rim.load(middle + pitch, 0, next);
    for (int row = 0; row < rows; row++, middle += pitch) {
#pragma unroll 1
        for (int first = 0; row && first <= 2 * radius; first += COLUMNS_AT_ONCE) {
            uint2 codes[COLUMNS_AT_ONCE];
#pragma unroll
            for (int i = 0; i < COLUMNS_AT_ONCE; i++)
                codes[i] = next[i];
            const bool ends_row = first + COLUMNS_AT_ONCE > 2 * radius;
            if (!ends_row || row + 1 < rows)
                rim.load(middle + ends_row * pitch, ends_row ? 0 : first + COLUMNS_AT_ONCE, next);
#pragma unroll
            for (const uint2 pair : codes) {
                histogram.change(pair.x, 1);
                histogram.change(pair.y, -1);
            }
        }
        int rank = wp_rank_among(batch.window, rim.area - histogram.hidden());
        int32_t key = rank < 0 ? 0 : histogram.seek(rank);
        if (rank >= 0 && batch.items) {
            const int at = find_member(places, key * batch.bin_size, rank,
                                       {column + radius, row + radius}, batch.window);
            key = static_cast<int32_t>(batch.key_in(batch.items[start + at]) - batch.key_bias());
        }
        const size_t pixel =
            static_cast<size_t>(corner.y + row) * batch.dst.width + corner.x + column;
        wp_key_store(batch.dst.pixels, batch.dst.format.component, pixel * channels + channel, key);
    }
}

Rim rim_of(const Batch &batch)
{
    Rim rim = {{}, wp_window_area(batch.window)};
    for (int radius = batch.window.radius, x = -radius; x <= radius; x++) {
        const int reach = wp_window_reach(batch.window, x);
        rim.offsets[x + radius] = {x + reach * batch.outer.x, x - (reach + 1) * batch.outer.x};
    }
    return rim;
}

size_t tile_bytes(const Batch &batch)
{
    const bool sorts = batch.src.format.component != WP_U8;
    return (batch.cells() + size_t{PLACES_AT_ONCE} * BINS / 4) *
           (sorts ? size_t{WP_RANKING_BYTES} : sizeof *batch.codes);
}

// Larger tiles read their margins less often, and have longer bins. `count` is the most at once.
Batch plan_batch(Gpu &gpu, const WpTask *task)
{
    constexpr size_t BASE_BYTES = 256 << 20, BYTES_A_VALUE = 8;
    const WpView &src = task->in[0];
    const size_t values =
        wp_format_channels(src.format) * static_cast<size_t>(src.width) * src.height;
    const size_t room = std::min(gpu.spare_memory(&gpu), BASE_BYTES + BYTES_A_VALUE * values);

    Batch batch = {src, task->out, task->edge, WP_ARGS(WpRankWindow, task)};
    const int radius = batch.window.radius;
    int side = wp_divide_up(3 * radius, WALKERS) * WALKERS;
    do {
        batch.inner = {std::min(side, src.width), std::min(side, src.height)};
        batch.outer = {batch.inner.x + 2 * radius, batch.inner.y + 2 * radius};
        side /= 2;
    } while (side && tile_bytes(batch) > room);
    batch.columns = wp_divide_up(src.width, batch.inner.x);
    batch.count = static_cast<int>(std::clamp<size_t>(room / tile_bytes(batch), 1, MAX_TILES));
    batch.key_bits = src.format.component == WP_FLOAT ? 32 : 17;
    batch.bin_size = wp_divide_up(batch.cells(), PLACES_AT_ONCE * BINS) * PLACES_AT_ONCE;
    return batch;
}

void sort_items(Gpu &gpu, Batch &batch, Item *spare)
{
    cub::DoubleBuffer<Item> items(batch.items, spare);
    const int count = batch.count * batch.cells();
    const int end_bit = PLACE_BITS + batch.key_bits + g_bit_storage(batch.count - 1);
    size_t bytes = 0;
    auto sort = [&](void *room) {
        if (gpu.ready())
            gpu.check(cub::DeviceRadixSort::SortKeys(room, bytes, items, count, PLACE_BITS, end_bit,
                                                     gpu.stream),
                      "computing");
    };
    sort(nullptr);
    const Scratch room(gpu, wp_view_of_bytes(nullptr, std::max<size_t>(bytes, 1), 1));
    sort(room.view.pixels);
    batch.items = items.Current();
}

void run_batch(Gpu &gpu, Batch batch)
{
    const bool sorts = batch.src.format.component != WP_U8;
    auto room_for = [&](size_t bytes_a_tile, bool is_needed) {
        const WpView shape = wp_view_of_bytes(nullptr, bytes_a_tile, batch.count);
        return is_needed ? Scratch(gpu, shape) : Scratch(shape);
    };
    const Scratch codes = room_for(batch.cells() * sizeof *batch.codes, true);
    const Scratch items = room_for(batch.cells() * sizeof(Item), sorts);
    const Scratch spare = room_for(batch.cells() * sizeof(Item), sorts);
    const Scratch places =
        room_for((BINS * batch.bin_size + PLACES_AT_ONCE) * sizeof *batch.places, sorts);
    batch.codes = codes.as<uint16_t>();
    batch.items = items.as<Item>();
    batch.places = places.as<uint32_t>();

    const WpProgress whole = gpu.progress;
    gpu.progress = wp_progress_part(whole, 0, 0);
    const Launch cells = {wp_divide_up(batch.cells(), THREADS * CELLS_A_THREAD), batch.count,
                          THREADS, THREADS * CELLS_A_THREAD};
    launch(gpu, read_cells, cells, batch);
    if (sorts) {
        sort_items(gpu, batch, spare.as<Item>());
        launch(gpu, cut_into_bins, cells, batch);
    }

    gpu.progress = whole;
    launch_in_waves(gpu, walk_columns,
                    {wp_divide_up(batch.inner.x, WALKERS), batch.count, WALKERS,
                     WALKERS * batch.inner.y * (2 + batch.window.radius / 4)},
                    batch, rim_of(batch));
}

} // namespace

void median_by_histograms(Gpu &gpu, const WpTask *task)
{
    Batch batch = plan_batch(gpu, task);
    const int tiles = batch.columns * wp_divide_up(batch.src.height, batch.inner.y) *
                      wp_format_channels(batch.src.format);
    const int wave = wave_of(gpu, walk_columns, WALKERS) / wp_divide_up(batch.inner.x, WALKERS);
    const int each = wave && batch.count > wave ? batch.count / wave * wave : batch.count;
    const int batches = wp_divide_up(tiles, each);
    const WpProgress whole = gpu.progress;
    for (; batch.first < tiles && gpu.ready(); batch.first += each) {
        batch.count = std::min(each, tiles - batch.first);
        gpu.progress = wp_progress_turn(whole, batch.first / each, batches);
        run_batch(gpu, batch);
    }
}

} // namespace wp
