#include "orders.h"

#include <glib/gstdio.h>

void give_orders(const char *orders)
{
    g_assert_true(g_file_set_contents(g_getenv(MOCK_ORDERS_VARIABLE), orders, -1, NULL));
}

void order_fault(FaultKind kind, int calls)
{
    g_autofree char *orders = g_strdup_printf("%d %d", kind, calls);
    give_orders(orders);
}

int run_tests_with_orders(void)
{
    g_autofree char *folder = g_dir_make_tmp("warpaint-XXXXXX", NULL);
    g_autofree char *orders = g_build_filename(folder, "orders", NULL);
    g_setenv(MOCK_ORDERS_VARIABLE, orders, TRUE);
    int status = g_test_run();
    g_rmdir(folder);
    return status;
}
