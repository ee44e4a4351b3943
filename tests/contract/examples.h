/* Every example of every operation, as a recipe with an image that suits it. */
#pragma once

#include "tests/support/devices.h"

typedef struct {
    const WpOp *op;
    const char *steps;
    const WpImage *image;
    bool is_local;
} Example;

typedef void ExampleCheck(Device *device, Example example);

/* The images have about this many pixels. With `at_each_edge`, so does every border get its turn.
 */
typedef struct {
    int pixels;
    bool at_each_edge;
} Sizing;

void check_examples(Device *device, ExampleCheck *check, Sizing sizing);

/* The same pixels, options and findings, but for the order in which sums were taken. */
void assert_results_agree(const WpResult *got, const WpResult *wanted, const char *steps);

/* For a sink that copies its rows into a WpImage. */
void store_copy(void *image, WpRows rows);

void add_bands_tests(void);
void add_rows_tests(void);
