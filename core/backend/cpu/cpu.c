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

typedef struct {
    WpBackend base;
    const WpCpuKernels *kernels;
    int threads;
    GThreadPool *helpers; /* NULL with one thread */
    GAsyncQueue *finished;
    WpRowSync *sync;
} Cpu;

typedef struct {
    WpTiling tiling;
    GCancellable *cancellable;
    WpRowSync *sync;
    gint64 columns, count;
    float *scratch;
    atomic_llong next_tile;
    atomic_size_t next_worker;
} Work;

static void take_tiles(Work *work)
{
    const WpTiling *tiling = &work->tiling;
    float *scratch = work->scratch + work->next_worker++ * tiling->scratch_floats;
    memset(scratch, 0, tiling->scratch_floats * sizeof *scratch);

    for (gint64 index = work->next_tile++; index < work->count; index = work->next_tile++) {
        if (g_cancellable_is_cancelled(work->cancellable))
            return;
        WpRect tile = {.x = (int)(index % work->columns) * tiling->tile_width,
                       .y = (int)(index / work->columns) * tiling->tile_height};
        tile.width = MIN(tiling->tile_width, tiling->width - tile.x);
        tile.height = MIN(tiling->tile_height, tiling->height - tile.y);
        tiling->run(tiling->pass, tile, scratch);
    }
}

/* Denormals are a hundred times slower, and the GPU flushes them too. */
static void take_tiles_without_denormals(Work *work)
{
#ifdef __x86_64__
    unsigned mode = _mm_getcsr();
    _mm_setcsr(mode | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
    wp_row_sync = work->sync;
    take_tiles(work);
    wp_row_sync = NULL;
#ifdef __x86_64__
    _mm_setcsr(mode);
#endif
}

static void help(void *work, void *finished)
{
    take_tiles_without_denormals(work);
    g_async_queue_push(finished, work);
}

void wp_cpu_run_tiles(WpBackend *backend, WpTiling tiling)
{
    Cpu *cpu = (Cpu *)backend;
    const size_t line_floats = 16;
    tiling.scratch_floats = (tiling.scratch_floats / line_floats + 1) * line_floats;

    Work work = {tiling, backend->cancellable, .sync = cpu->sync};
    work.columns = (tiling.width + tiling.tile_width - 1) / tiling.tile_width;
    work.count = work.columns * ((tiling.height + tiling.tile_height - 1) / tiling.tile_height);
    int workers = (int)MIN(cpu->threads, work.count);
    size_t scratch_bytes = workers * tiling.scratch_floats * sizeof(float);
    work.scratch = backend->alloc(backend, scratch_bytes);
    if (!work.scratch)
        return;

    for (int i = 1; i < workers; i++)
        g_thread_pool_push(cpu->helpers, &work, NULL);
    take_tiles_without_denormals(&work);
    for (int i = 1; i < workers; i++)
        g_async_queue_pop(cpu->finished);
    backend->release(backend, work.scratch, scratch_bytes);
}

void wp_cpu_run(WpBackend *self, const WpTask *task)
{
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

double wp_cpu_speedup(WpBackend *backend)
{
    return pow(((Cpu *)backend)->threads, THREAD_SCALING_EXPONENT);
}

static void destroy(WpBackend *self)
{
    Cpu *cpu = (Cpu *)self;
    if (cpu->helpers)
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
    if (threads > 1)
        cpu->helpers = g_thread_pool_new(help, cpu->finished, threads - 1, TRUE, NULL);
    cpu->threads = 1 + (cpu->helpers ? (int)g_thread_pool_get_num_threads(cpu->helpers) : 0);
    g_snprintf(cpu->base.name, sizeof cpu->base.name, "CPU (%s, %d thread%s)", kernels->name,
               cpu->threads, cpu->threads == 1 ? "" : "s");
    return &cpu->base;
}
