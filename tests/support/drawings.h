/* Images of straight lines, and the lists that hough makes of them. */
#pragma once

#include "devices.h"

/* A row of the list. */
typedef struct {
    double rho, theta, votes, x1, y1, x2, y2;
} Line;

Line line_between(double x1, double y1, double x2, double y2);

/* From one side of the image to the other, through (x, y). */
Line line_through(const WpImage *image, double x, double y, double theta);

/* 8-bit grey, as are the images that the next four functions change. */
WpImage *paper_new(int width, int height, int level);

/* Antialiased. */
void draw_stroke(WpImage *paper, Line line, double width, int level);

/* One pixel for each step. */
void draw_dots(WpImage *paper, Line line, int level);

void add_grain(WpImage *paper, double deviation, guint32 seed);
void add_specks(WpImage *paper, double share, guint32 seed);

/* Lines of print, with letters of random widths, turned clockwise. */
WpImage *page_new(int width, int height, double skew);

static inline WpStep *last_step(const WpResult *result)
{
    return wp_recipe_last_step(result->recipe);
}

static inline const WpFindings *last_found(const WpResult *result)
{
    return &result->findings[result->recipe->steps->len - 1];
}

static inline guint count_lines(const GArray *list)
{
    return list->len * sizeof(double) / sizeof(Line);
}

static inline Line line_at(const GArray *list, guint index)
{
    g_assert_cmpuint(index, <, count_lines(list));
    return ((const Line *)list->data)[index];
}

/* The last step's list. */
GArray *find_lines(Device *device, const char *steps, const WpImage *image);

/* (rho, theta) is also (-rho, theta + 180). */
bool lines_agree(Line a, Line b, double pixels, double degrees);

/* Asserts that the list has each of the lines once, within 0.5 px and 0.1 degrees, and no other. */
void assert_lines(const GArray *list, const Line *wanted, guint count);
