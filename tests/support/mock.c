#include "mock.h"

#include "core/backend/cpu/cpu.h"

/* The kernels' own rows count as the mock's memory too. */
enum { SCRATCH_BYTES = 512 << 10, SPEED_UP = 50 };
#define CAPACITY ((size_t)4 << 30)

static WpBackend cpu_table;
static _Atomic size_t used;

static size_t capacity(const WpBackend *self)
{
    return self->memory_limit ? self->memory_limit : CAPACITY;
}

/* All ones is a NaN, so a pixel that nothing wrote cannot pass for a result. */
static void *alloc(WpBackend *self, size_t bytes)
{
    if (!self->error && used + bytes > capacity(self))
        g_set_error_literal(&self->error, WP_ERROR, WP_ERROR_MEMORY, "the mock is full");
    void *pixels = cpu_table.alloc(self, bytes);
    used += pixels ? bytes : 0;
    return pixels ? memset(pixels, 0xff, bytes) : NULL;
}

static void release(WpBackend *self, void *pixels, size_t bytes)
{
    used -= bytes;
    cpu_table.release(self, pixels, bytes);
}

static void upload(WpBackend *self, const void *host, const WpView *dst)
{
    if (wp_backend_ok(self))
        memcpy(dst->pixels, host, wp_view_bytes(dst));
}

static void download(WpBackend *self, const WpView *src, void *host)
{
    if (wp_backend_ok(self))
        memcpy(host, src->pixels, wp_view_bytes(src));
}

static void send_part(WpBackend *self, const guint8 *part, const WpView *dst,
                      G_GNUC_UNUSED int slot)
{
    upload(self, part, dst);
}

static void receive_part(WpBackend *self, const WpView *src, guint8 *part, G_GNUC_UNUSED int slot)
{
    download(self, src, part);
}

static void await_slot(G_GNUC_UNUSED WpBackend *self, G_GNUC_UNUSED int slot)
{
}

static void do_nothing(G_GNUC_UNUSED WpBackend *self)
{
}

static size_t spare_memory(WpBackend *self)
{
    return capacity(self) - MIN(capacity(self), used + SCRATCH_BYTES);
}

static double seconds(WpBackend *self, WpWorkload work)
{
    return cpu_table.seconds(self, work) / SPEED_UP;
}

WpBackend *mock_gpu_new(void)
{
    WpBackend *mock = wp_cpu_new(wp_cpu_best_kernels(), 1);
    cpu_table = *mock;
    mock->kind = "cuda";
    g_strlcpy(mock->name, "mock", sizeof mock->name);
    mock->uses_host_memory = false;
    mock->alloc = alloc;
    mock->release = release;
    mock->upload = upload;
    mock->download = download;
    mock->send = send_part;
    mock->receive = receive_part;
    mock->await = await_slot;
    mock->wait = mock->trim = do_nothing;
    mock->spare_memory = spare_memory;
    mock->seconds = seconds;
    return mock;
}
