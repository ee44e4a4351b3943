/* A stand-in for a GPU, so that everything around the kernels is tested on any machine. */
#pragma once

#include "core/backend/backend.h"

/* The CPU's kernels with memory of their own, which `memory_limit` bounds. */
WpBackend *mock_gpu_new(void);

/* The same, but it does its work only once something waits for that, as a GPU may. Whatever is read
 * without a wait, or given up too early, is then wrong. The kernels' scratch does not count. */
WpBackend *mock_gpu_new_deferring(void);

/* The mock module in tests/mock reads its orders from the file that this variable names: "KIND
 * CALLS" for one fault, which it then deletes, or else the message with which it refuses to open.
 */
#define MOCK_ORDERS_VARIABLE "WARPAINT_MOCK_ORDERS"
