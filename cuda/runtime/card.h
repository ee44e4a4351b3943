/* What follows from a card's name, compute capability and memory. 7.5 is written 75. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Turing's small chips (GTX 16, MX, T400 to T2000) emulate `mma`, and CUDA does not tell. */
static inline bool wp_card_has_tensor_cores(const char *name, int capability)
{
    return capability > 75 || strstr(name, "RTX") || g_str_has_suffix(name, " T4");
}

static inline int wp_card_units_a_multiprocessor(int capability)
{
    return capability <= 80 ? 64 : 128;
}

/* What stays free for the desktop, and for cuFFT's own tables. */
static inline size_t wp_card_margin(size_t memory)
{
    return CLAMP(memory / 16, (size_t)256 << 20, (size_t)512 << 20);
}
