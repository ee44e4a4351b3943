/* The machine's suspend, as logind announces it. A CUDA context that lives through one can break
 * CUDA for every program. */
#pragma once

#include <stdbool.h>

/* `on_sleep` is called in the main loop. Where it returns true, the suspend waits for this process
 * to end. Without logind nothing happens. */
void wp_sleep_watch(bool (*on_sleep)(void));
