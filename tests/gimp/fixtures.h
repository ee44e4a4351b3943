/* Helpers for the tests that run inside GIMP. Pixels travel by GeglBuffer, which the plug-in under
 * test does not use. */
#pragma once

#include <libgimp/gimp.h>

#include "tests/support/devices.h"

/* "cpu" or "cuda": added to the options of every call that names no device. */
extern const char *test_device;

typedef struct {
    GimpPDBStatusType status;
    gint32 layer;
    char *text; /* the report, or the error */
} Answer;

void answer_clear(Answer *answer);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Answer, answer_clear)

/* Frees `values`. */
Answer answer_of(GimpParam *values, int count);

/* Adds the test's device, unless the options name one. */
char *with_device(const char *options);

Answer call_run(gint32 image, gint32 drawable, const char *recipe);

/* Asserts success on the test's device, and returns the new layer. */
gint32 run_recipe(gint32 drawable, const char *recipe);

/* Asserts an error that matches the glob `pattern`, and an image that is as it was. */
void assert_refused(gint32 image, gint32 drawable, const char *recipe, const char *pattern);

gint32 new_image(int width, int height, WpFormat format);
gint32 add_layer(gint32 image, gint32 parent, const WpImage *pixels, int x, int y);
gint32 add_group(gint32 image, gint32 parent);

/* A new image of the same size with this one layer, which it returns. */
gint32 new_image_with(const WpImage *pixels);

int count_layers(gint32 image);

/* Items are numbered in order, so these find loose ones too. */
gint32 next_item_id(gint32 image);
int count_items_since(gint32 image, gint32 first);

/* These convert to and from the given format, as GIMP would. */
void put_pixels(gint32 drawable, const WpImage *pixels);
WpImage *get_pixels(gint32 drawable, WpFormat format);
void assert_pixels(gint32 drawable, const WpImage *wanted);
void assert_layer_matches(gint32 drawable, Problem problem);

/* Asserts that visible colours and alpha differ by at most one 8-bit level. */
void assert_alike(gint32 a, gint32 b);

void add_filter_tests(void);
void add_convolve_tests(void);
void add_stars_tests(void);
void add_fill_tests(void);
void add_line_tests(void);
void add_into_tests(void);
void add_layer_tests(void);
void add_error_tests(void);
void add_traffic_tests(void);
void add_engine_tests(bool is_mock);
void add_alone_tests(void);
void add_window_tests(void);
