/* What the benchmark compares the CUDA back end with: a plain copy, and NVIDIA's NPP. */
#pragma once

#include "backend.h"

typedef enum { WP_PEER_COPY, WP_PEER_GAUSSIAN, WP_PEER_BOX, WP_PEER_SOBEL } WpPeerWork;

/* RGBA pixels in GPU memory, 8-bit or float, with clamped edges. */
typedef struct {
    WpView src, dst;
    WpView spare; /* between two passes; after Sobel it holds the other derivative */
    double size;  /* sigma or radius */
} WpPeerJob;

typedef struct {
    WpPeerWork work;
    const char *name;
    /* Runs the job `repeats` times and waits. Returns false if it cannot do this job. */
    bool (*run)(const WpPeerJob *job, int repeats);
} WpPeer;

/* The peers' module exports `wp_peers`: an array of these that ends with one without a name. */
