/* Faults in a GPU, real or mock, planted through its table. */
#pragma once

#include "core/backend/backend.h"

typedef enum {
    FAULT_PASSING, /* one call fails */
    FAULT_FULL,    /* from then on, others have all the memory */
    FAULT_BROKEN,  /* from then on, every call fails */
    FAULT_KILLED,  /* the process ends */
    FAULT_HUNG,    /* the process stands still */
    FAULT_KINDS
} FaultKind;

#define FAULT_MESSAGE "planted fault"

/* Puts a trap in the calls of a GPU's table that move or reserve memory, or wait. Every primitive
 * ends in one of those. There is one trap in a process. */
void fault_install(WpBackend *gpu);

/* It strikes after so many calls. A negative number takes it away. */
void fault_plant(FaultKind kind, int calls);

/* A simpler trap, for any back end. The allocation that finds this count at 0 fails. */
extern int fault_allocations_left;
void fault_install_in_alloc(WpBackend *backend);
