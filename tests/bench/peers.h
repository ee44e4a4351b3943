/* What the benchmark compares the CUDA back end with: a plain copy, the link, and NVIDIA's NPP. */
#pragma once

#include "core/backend/backend.h"

typedef enum {
    WP_PEER_COPY,
    WP_PEER_LINK, /* from pinned memory up to `src`, and then down again */
    WP_PEER_GAUSSIAN,
    WP_PEER_BOX,
    WP_PEER_SOBEL,
    WP_PEER_DENSE,
    WP_PEER_HOUGH,     /* of 8-bit grey; `dst` takes a count, and then up to 1,000 pairs of rho and
                          theta */
    WP_PEER_CANNY,     /* of 8-bit grey */
    WP_PEER_MEDIAN,    /* of RGB, in a square */
    WP_PEER_BILATERAL, /* of 8-bit RGB, with a range of 0.1 and a sigma of a third of the radius */
} WpPeerWork;

/* Pixels in GPU memory, with clamped edges: a stack of float grey for WP_PEER_DENSE, and else RGBA
 * in 8 bits or float. */
typedef struct {
    WpView src, dst;
    WpView spare; /* between two passes; after Sobel it holds the other derivative */
    double size;  /* sigma, radius, the side of `kernel`, the least votes, or the high threshold */
    const double *kernel;
    int frames;
} WpPeerJob;

typedef struct {
    WpPeerWork work;
    const char *name;
    /* Runs the job `repeats` times and waits. Returns false if it cannot do this job. */
    bool (*run)(const WpPeerJob *job, int repeats);
} WpPeer;

/* The peers' module exports `wp_peers`: an array of these that ends with one without a name. */
