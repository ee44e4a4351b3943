/* A filter against the float64 reference, over sizes, formats, borders and selections. */
#pragma once

#include "devices.h"

typedef struct {
    const char *steps;
    const char *method; /* may be NULL */
} Case;

/* Each list ends with an empty case. */
typedef struct {
    const Case *paths;      /* one for each way through the back ends */
    const Case *formats;    /* those whose conversions differ */
    const Case *selections; /* under soft selections and small ones */
    const Case *large;      /* on the longest sides, and on an image of several launches */
} Sweeps;

void add_sweeps(const Sweeps *sweeps);

/* The formats that kernels read and write themselves. */
WpFormat common_format(size_t index);
enum { COMMON_FORMATS = 4 };

/* With the border of this number, counted round and round. */
void check_at_edge(Device *device, const WpImage *image, Case test, size_t edge);
void check_at_every_edge(Device *device, const WpImage *image, const Case *cases);

/* Values such as NaN spoil the pixels near them, and none beyond `reach`. */
void check_wild_values(Device *device, const char *steps, int reach);
