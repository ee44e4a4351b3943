/* Synthetic star fields, whose stars are known. */
#pragma once

#include "samples.h"

/* As a row of the step's list. */
typedef struct {
    double x, y, flux, snr, aperture, fwhm, elongation, peak, sky;
    double of_file[4];
} Star;

typedef struct {
    WpImage *image; /* linear float grey */
    GArray *stars;
    double noise;
    GRand *random;
} Field;

/* A flat sky with Gaussian noise. */
Field field_new(int width, int height, double sky, double noise, guint32 seed);
void field_clear(Field *field);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Field, field_clear)

static inline float *field_at(const Field *field, int x, int y)
{
    return (float *)wp_image_at(field->image, x, y);
}

/* A Gaussian star, whose `snr` is what an ideal matched filter would give. */
void field_add(Field *field, double x, double y, double fwhm, double snr);

/* One star at a random place in each square of a grid. */
void field_scatter(Field *field, int spacing, double fwhm, double min_snr, double max_snr);

/* `list` is a step's array of doubles. */
static inline guint count_stars(const GArray *list)
{
    return list->len / (sizeof(Star) / sizeof(double));
}

static inline Star star_at(const GArray *list, guint index)
{
    return ((const Star *)list->data)[index];
}

/* Its distance is infinite where the list is empty. */
Star nearest_star(const GArray *list, Star to, double *distance);

/* How many of `stars` have a detection in `list` within `distance`. */
guint count_matches(const GArray *stars, const GArray *list, double distance);

/* The pixels are 256×256 in signed 16 bits, bottom row first, at the end of the file. */
WpImage *read_fits(const char *path);
