/* Stands in for the CUDA module, in the resident engine and in the plug-in. */
#include <glib/gstdio.h>

#include "tests/support/faults.h"
#include "tests/support/mock.h"

static void *(*trapped_alloc)(WpBackend *self, size_t bytes);

static char *read_orders(void)
{
    char *orders = NULL;
    if (g_getenv(MOCK_ORDERS_VARIABLE))
        g_file_get_contents(g_getenv(MOCK_ORDERS_VARIABLE), &orders, NULL, NULL);
    return orders;
}

/* Every job starts by reserving memory. */
static void *alloc(WpBackend *self, size_t bytes)
{
    g_autofree char *orders = read_orders();
    if (orders && g_ascii_isdigit(*orders)) {
        char *rest = NULL;
        FaultKind kind = (FaultKind)g_ascii_strtoll(orders, &rest, 10);
        fault_plant(kind, (int)g_ascii_strtoll(rest, NULL, 10));
        g_unlink(g_getenv(MOCK_ORDERS_VARIABLE));
    }
    return trapped_alloc(self, bytes);
}

static WpBackend *open_gpu(int index, GError **error)
{
    g_autofree char *orders = read_orders();
    if (index > 0 || (orders && !g_ascii_isdigit(*orders))) {
        g_set_error_literal(error, WP_ERROR, WP_ERROR_DEVICE, index ? "There is one mock" : orders);
        return NULL;
    }
    WpBackend *gpu = mock_gpu_new_deferring();
    fault_install(gpu);
    trapped_alloc = gpu->alloc;
    gpu->alloc = alloc;
    return gpu;
}

static bool describe(GString *text, G_GNUC_UNUSED GError **error)
{
    g_string_append(text, "cuda:0: mock\n");
    return true;
}

const WpCudaModule wp_cuda_module = {WP_VERSION, open_gpu, describe};
