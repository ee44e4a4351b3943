/* What the benchmark's tables share. docs/performance.md explains their columns. */
#pragma once

#include <stdio.h>

#include "peers.h"
#include "tests/support/devices.h"

enum { GPU_SAMPLES = 9, HOST_SAMPLES = 3 };

typedef struct {
    WpBackend *gpu; /* may be NULL */
    WpBackend *one_thread, *all_threads;
    const WpPeer *peers; /* the copy comes first, and then the link */
    gboolean kernels_only;
    char *only;
} Machine;

bool row_is_wanted(const Machine *machine, const char *label);

/* Runs something `repeats` times and waits for it. */
typedef bool Timed(const void *data, int repeats);

double median_ms(Timed *run, const void *data, int samples);

typedef struct {
    WpBackend *backend;
    WpRecipe *recipe;     /* prepared, with one step */
    const WpImage *image; /* for run_whole(), with `result` */
    WpImage *result;
    WpView src, dst; /* for run_kernels(), with `frames` */
    int frames;
} Job;

/* These take a Job. */
Timed run_kernels, run_whole;

/* Of the last of those runs. */
const WpFindings *last_findings(void);

typedef struct {
    const WpPeer *peer;
    WpPeerJob job;
} PeerRun;

/* This takes a PeerRun. */
Timed run_peer;

void download(WpBackend *gpu, WpView view, WpImage *image);

/* What one of the benchmark's scripts prints, or NULL after showing why it failed. */
char *run_python(const char *script, const char *arguments);

/* The same for a script whose first arguments are a file of pixels, its width and its height. */
char *run_python_on(const char *script, const WpImage *image, const char *arguments);

WpImage *patchy_image(int width, int height, WpFormat format);

/* Random positive weights that sum to 1. */
WpRecipe *dense_recipe(int side, bool rank_one, const char *method);

/* A dash stands for 0. */
void print_cell(double value, int decimals);

void print_filter_tables(const Machine *machine);
void print_convolve_tables(const Machine *machine);
void print_cpu_table(const Machine *machine);
void print_fill_tables(const Machine *machine);
void print_lens_table(const Machine *machine);
void print_line_tables(const Machine *machine);
void print_link_table(const Machine *machine);
void print_long_work_table(const Machine *machine);
void print_scans_table(const Machine *machine);
void print_sharpen_tables(const Machine *machine);
void print_smoothing_tables(const Machine *machine);
void print_stars_table(const Machine *machine);
