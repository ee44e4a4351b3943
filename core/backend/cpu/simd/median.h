/* What the median's ways share. */
#pragma once

#include "core/backend/primitives/median.h"
#include "isa.h"

#define wp_stored_load WP_FOR_ISA(wp_stored_load)
#define wp_keys_load WP_FOR_ISA(wp_keys_load)
#define wp_keys_store WP_FOR_ISA(wp_keys_store)
#define wp_median_by_pivots WP_FOR_ISA(wp_median_by_pivots)
#define wp_median_by_columns WP_FOR_ISA(wp_median_by_columns)

/* Of `count` pixels, which may lie outside the input. */
void wp_stored_load(const WpTask *task, int x, int y, int count, uint8_t *out);

/* The same as a key for each channel. Returns whether any is hidden. */
bool wp_keys_load(const WpTask *task, int x, int y, int count, int32_t *keys);
void wp_keys_store(const WpTask *task, int x, int y, int count, const int32_t *keys);

void wp_median_by_pivots(WpBackend *self, const WpTask *task);

/* For square windows of bytes. */
void wp_median_by_columns(WpBackend *self, const WpTask *task);
