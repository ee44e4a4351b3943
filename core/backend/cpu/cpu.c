#include "cpu.h"

#include <stdatomic.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <pmmintrin.h>
#endif

/* Memory bandwidth, and two threads sharing a core, keep the CPU from scaling evenly. */
#define THREAD_SCALING_EXPONENT 0.8

/* Enough for the largest kernel's FFT in colour. */
#define SPARE_MEMORY ((size_t)2 << 30)

/* A shorter pass tells nothing, and leaves its stretch of the progress to the long one. */
enum { NEWS_MICROSECONDS = 20000 };

typedef struct {
    WpBackend base;
    const WpCpuKernels *kernels;
    int most_threads, threads;
    GThreadPool *helpers; /* they start when they are first wanted */
    GAsyncQueue *finished;
    WpRowSync *sync;
} Cpu;

typedef struct {
    WpTiling tiling;
    WpBackend *backend;
    WpRowSync *sync;
    gint64 columns, count;
    float *scratch;
    atomic_llong next_tile;
    atomic_size_t next_worker;
} Work;

static void take_tiles(Work *work, bool is_caller)
{
    const WpTiling *tiling = &work->tiling;
    float *scratch = work->scratch + work->next_worker++ * tiling->scratch_floats;
    memset(scratch, 0, tiling->scratch_floats * sizeof *scratch);
    gint64 news_due = g_get_monotonic_time() + NEWS_MICROSECONDS;

    for (gint64 index = work->next_tile++; index < work->count; index = work->next_tile++) {
        if (is_caller && g_get_monotonic_time() > news_due) {
            wp_backend_advance(work->backend, (double)index / (double)work->count);
            news_due = g_get_monotonic_time() + NEWS_MICROSECONDS;
        }
        if (g_cancellable_is_cancelled(work->backend->monitor.cancellable))
            return;
        WpRect tile = {.x = (int)(index % work->columns) * tiling->tile_width,
                       .y = (int)(index / work->columns) * tiling->tile_height};
        tile.width = MIN(tiling->tile_width, tiling->width - tile.x);
        tile.height = MIN(tiling->tile_height, tiling->height - tile.y);
        tiling->run(tiling->pass, tile, scratch);
    }
}

/* Denormals are a hundred times slower, and the GPU flushes them too. */
static void take_tiles_without_denormals(void *data, bool is_caller)
{
    Work *work = data;
#ifdef __x86_64__
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    wp_row_sync = work->sync;
    take_tiles(work, is_caller);
    wp_row_sync = NULL;
#ifdef __x86_64__
    _mm_setcsr(mode);
#endif
}

typedef struct {
    void (*run)(void *data, bool is_caller);
    void *data;
} Errand;

static void help(void *data, void *finished)
{
    const Errand *errand = data;
    errand->run(errand->data, false);
    g_async_queue_push(finished, data);
}

void wp_cpu_run_together(WpBackend *backend, int threads, void (*run)(void *data, bool is_caller),
                         void *data)
{
    Cpu *cpu = (Cpu *)backend;
    if (threads - 1 > g_thread_pool_get_max_threads(cpu->helpers))
        g_thread_pool_set_max_threads(cpu->helpers, threads - 1, NULL);
    int helpers = MIN(threads - 1, (int)g_thread_pool_get_num_threads(cpu->helpers));
    Errand errand = {run, data};
    for (int i = 0; i < helpers; i++)
        g_thread_pool_push(cpu->helpers, &errand, NULL);
    run(data, true);
    for (int i = 0; i < helpers; i++)
        g_async_queue_pop(cpu->finished);
}

void wp_cpu_run_tiles(WpBackend *backend, WpTiling tiling)
{
    Cpu *cpu = (Cpu *)backend;
    const size_t line_floats = 16;
    tiling.scratch_floats = (tiling.scratch_floats / line_floats + 1) * line_floats;

    Work work = {tiling, backend, .sync = cpu->sync};
    work.columns = (tiling.width + tiling.tile_width - 1) / tiling.tile_width;
    work.count = work.columns * ((tiling.height + tiling.tile_height - 1) / tiling.tile_height);
    int workers = (int)MIN(cpu->threads, work.count);
    size_t scratch_bytes = workers * tiling.scratch_floats * sizeof(float);
    work.scratch = backend->alloc(backend, scratch_bytes);
    if (!work.scratch)
        return;

    wp_cpu_run_together(backend, workers, take_tiles_without_denormals, &work);
    backend->release(backend, work.scratch, scratch_bytes);
}

void wp_cpu_run(WpBackend *self, const WpTask *task)
{
    wp_backend_advance(self, 0);
    ((Cpu *)self)->kernels->run[task->primitive](self, task);
}

static void *alloc(WpBackend *self, size_t bytes)
{
    return wp_backend_ok(self) ? wp_pixels_alloc(bytes, &self->error) : NULL;
}

static void release(G_GNUC_UNUSED WpBackend *self, void *pixels, G_GNUC_UNUSED size_t bytes)
{
    free(pixels);
}

static size_t spare_memory(G_GNUC_UNUSED WpBackend *self)
{
    return SPARE_MEMORY;
}

static size_t conversion_bytes(G_GNUC_UNUSED WpBackend *self, G_GNUC_UNUSED const WpView *view)
{
    return 0;
}

static bool start_fft(G_GNUC_UNUSED WpBackend *self, G_GNUC_UNUSED GError **error)
{
    return true;
}

void wp_cpu_set_row_sync(WpBackend *backend, WpRowSync *sync)
{
    ((Cpu *)backend)->sync = sync;
}

void wp_cpu_limit_threads(WpBackend *backend, int threads)
{
    Cpu *cpu = (Cpu *)backend;
    cpu->threads = threads ? MIN(threads, cpu->most_threads) : cpu->most_threads;
    if (g_str_equal(backend->kind, "cpu"))
        g_snprintf(backend->name, sizeof backend->name, "CPU (%s, %d thread%s)", cpu->kernels->name,
                   cpu->threads, cpu->threads == 1 ? "" : "s");
}

int wp_cpu_threads(WpBackend *backend)
{
    return ((Cpu *)backend)->threads;
}

double wp_cpu_speedup(WpBackend *backend)
{
    return pow(((Cpu *)backend)->threads, THREAD_SCALING_EXPONENT);
}

static void destroy(WpBackend *self)
{
    Cpu *cpu = (Cpu *)self;
    g_thread_pool_free(cpu->helpers, FALSE, TRUE);
    g_async_queue_unref(cpu->finished);
    g_free(cpu);
}

WpBackend *wp_cpu_new(const WpCpuKernels *kernels, int threads)
{
    Cpu *cpu = g_new0(Cpu, 1);
    cpu->base = (WpBackend){.kind = "cpu",
                            .uses_host_memory = true,
                            .destroy = destroy,
                            .run = wp_cpu_run,
                            .alloc = alloc,
                            .release = release,
                            .spare_memory = spare_memory,
                            .conversion_bytes = conversion_bytes,
                            .seconds = kernels->seconds,
                            .start_fft = start_fft,
                            .fft_traits = kernels->fft_traits};
    cpu->kernels = kernels;
    cpu->finished = g_async_queue_new();
    cpu->helpers = g_thread_pool_new(help, cpu->finished, 0, TRUE, NULL);
    cpu->most_threads = threads;
    wp_cpu_limit_threads(&cpu->base, 0);
    return &cpu->base;
}
