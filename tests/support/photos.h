/* Photographs, noise to add to them, and how much of it a filter leaves. */
#pragma once

#include "devices.h"

enum { PHOTOS = 5 };

const char *photo_name(int index);

/* One of scikit-image's, from the folder of photo_path(), as 8-bit RGBA; or NULL. */
WpImage *find_photo(int index);

/* The same, but it skips the test where that is missing. */
WpImage *load_photo(int index);

/* White and Gaussian, in the stored values of each colour. */
WpImage *with_noise(const WpImage *image, double deviation);

/* Of the stored colours. */
double psnr(const WpImage *got, const WpImage *wanted);

/* What the first step took the noise to be. */
double resolved_noise(const WpResult *result);

/* Wild and transparent pixels in a flat image must neither change nor change any other. */
void check_pixels_stay_apart(Device *device, const char *steps);
