/* Disjoint sets that any number of threads can join at once.
 *
 * An element points to a smaller one of its set, so each set's root is its least element, whatever
 * the order of the joins. The top bit of an element only ranks it, and is no part of its index. */
#pragma once

#include "core/base/portable.h"

#define WP_SET_LATE 0x80000000u

WP_INLINE uint32_t wp_set_index(uint32_t element)
{
    return element & ~WP_SET_LATE;
}

#ifdef __CUDA_ARCH__

/* Past the first cache, or threads would not see the paths that others have shortened. In
 * shared memory atomics cost little more, and let a race checker tell these races from real ones.
 */
WP_INLINE uint32_t wp_shared_read(const uint32_t *at)
{
    return __isShared(at) ? atomicOr((uint32_t *)at, 0) : *(const volatile uint32_t *)at;
}

WP_INLINE void wp_shared_write(uint32_t *at, uint32_t value)
{
    if (__isShared(at))
        atomicExch(at, value);
    else
        *(volatile uint32_t *)at = value;
}

WP_INLINE uint32_t wp_shared_exchange_if(uint32_t *at, uint32_t expected, uint32_t value)
{
    return atomicCAS(at, expected, value);
}

WP_INLINE void wp_shared_or(uint32_t *at, uint32_t bits)
{
    atomicOr(at, bits);
}

WP_INLINE void wp_shared_max(uint64_t *at, uint64_t value)
{
    atomicMax((unsigned long long *)at, value);
}

#else

/* NOLINTBEGIN(readability-non-const-parameter): it misses the built-ins' writes */
WP_INLINE uint32_t wp_shared_read(const uint32_t *at)
{
    return __atomic_load_n(at, __ATOMIC_RELAXED);
}

WP_INLINE void wp_shared_write(uint32_t *at, uint32_t value)
{
    __atomic_store_n(at, value, __ATOMIC_RELAXED);
}

WP_INLINE uint32_t wp_shared_exchange_if(uint32_t *at, uint32_t expected, uint32_t value)
{
    return __sync_val_compare_and_swap(at, expected, value);
}

WP_INLINE void wp_shared_or(uint32_t *at, uint32_t bits)
{
    __sync_fetch_and_or(at, bits);
}

WP_INLINE void wp_shared_max(uint64_t *at, uint64_t value)
{
    for (uint64_t seen = __atomic_load_n(at, __ATOMIC_RELAXED); seen < value;)
        seen = __sync_val_compare_and_swap(at, seen, value);
}
/* NOLINTEND(readability-non-const-parameter) */

#endif

/* It shortens the path as it goes, so that threads on one long chain halve it for each other. */
WP_INLINE uint32_t wp_set_find(uint32_t *parents, uint32_t element)
{
    uint32_t parent = wp_shared_read(&parents[wp_set_index(element)]);
    for (;;) {
        uint32_t next = parent == element ? parent : wp_shared_read(&parents[wp_set_index(parent)]);
        if (next == parent)
            return parent;
        wp_shared_write(&parents[wp_set_index(element)], next);
        element = parent;
        parent = next;
    }
}

/* For sets that no longer change, and whose paths are short. */
WP_INLINE uint32_t wp_set_root(const uint32_t *parents, uint32_t element)
{
    while (parents[wp_set_index(element)] != element)
        element = parents[wp_set_index(element)];
    return element;
}

WP_INLINE void wp_set_join(uint32_t *parents, uint32_t a, uint32_t b)
{
    for (;;) {
        a = wp_set_find(parents, a);
        b = wp_set_find(parents, b);
        if (a == b)
            return;
        uint32_t high = a > b ? a : b;
        a = a > b ? b : a;
        b = wp_shared_exchange_if(&parents[wp_set_index(high)], high, a);
        if (b == high)
            return;
    }
}
