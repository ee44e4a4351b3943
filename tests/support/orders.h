/* What the tests tell the mock module, through the file that MOCK_ORDERS_VARIABLE names. */
#pragma once

#include "faults.h"
#include "mock.h"

void give_orders(const char *orders);
void order_fault(FaultKind kind, int calls);

/* g_test_run(), with a place for that file. */
int run_tests_with_orders(void);
