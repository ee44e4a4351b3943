#include "faults.h"

#include <signal.h>

static struct {
    WpBackend working;
    FaultKind kind;
    int calls_left;
    bool has_struck;
} trap = {.calls_left = -1};

static void spring(WpBackend *self, bool reserves)
{
    bool is_due = !self->error && trap.calls_left >= 0 && trap.calls_left-- == 0;
    trap.has_struck |= is_due;
    if (is_due && trap.kind == FAULT_KILLED)
        (void)raise(SIGKILL);
    if (is_due && trap.kind == FAULT_HUNG)
        (void)raise(SIGSTOP);
    bool fails = trap.kind == FAULT_PASSING ? is_due
                 : trap.kind == FAULT_FULL  ? trap.has_struck && reserves
                                            : trap.has_struck;
    if (fails && !self->error)
        g_set_error_literal(&self->error, WP_ERROR,
                            trap.kind == FAULT_FULL ? WP_ERROR_MEMORY : WP_ERROR_DEVICE,
                            FAULT_MESSAGE);
}

static void *alloc(WpBackend *self, size_t bytes)
{
    spring(self, true);
    return trap.working.alloc(self, bytes);
}

static void upload(WpBackend *self, const void *host, const WpView *dst)
{
    spring(self, false);
    trap.working.upload(self, host, dst);
}

static void download(WpBackend *self, const WpView *src, void *host)
{
    spring(self, false);
    trap.working.download(self, src, host);
}

static void send_part(WpBackend *self, const guint8 *part, const WpView *dst, int slot)
{
    spring(self, false);
    trap.working.send(self, part, dst, slot);
}

static void receive_part(WpBackend *self, const WpView *src, guint8 *part, int slot)
{
    spring(self, false);
    trap.working.receive(self, src, part, slot);
}

static void await_slot(WpBackend *self, int slot)
{
    spring(self, false);
    trap.working.await(self, slot);
}

static void wait_for_work(WpBackend *self)
{
    spring(self, false);
    trap.working.wait(self);
}

static size_t spare_memory(WpBackend *self)
{
    spring(self, false);
    return trap.working.spare_memory(self);
}

void fault_install(WpBackend *gpu)
{
    trap.working = *gpu;
    gpu->alloc = alloc;
    gpu->upload = upload;
    gpu->download = download;
    gpu->send = send_part;
    gpu->receive = receive_part;
    gpu->await = await_slot;
    gpu->wait = wait_for_work;
    gpu->spare_memory = spare_memory;
}

void fault_plant(FaultKind kind, int calls)
{
    trap.kind = kind;
    trap.calls_left = calls;
    trap.has_struck = false;
}

int fault_allocations_left;
static void *(*working_alloc)(WpBackend *self, size_t bytes);

static void *failing_alloc(WpBackend *self, size_t bytes)
{
    if (!self->error && fault_allocations_left-- == 0)
        g_set_error_literal(&self->error, WP_ERROR, WP_ERROR_DEVICE, FAULT_MESSAGE);
    return working_alloc(self, bytes);
}

void fault_install_in_alloc(WpBackend *backend)
{
    working_alloc = backend->alloc;
    backend->alloc = failing_alloc;
    fault_allocations_left = -1;
}
