/* How noisy an image is. */
#pragma once

#include "core/backend/buffer.h"

/* A standard deviation in the view's space, or 0 where none shows. */
double wp_estimate_noise(WpBackend *backend, const WpView *image);

/* Rounds an estimate to two digits, which every back end agrees on. */
double wp_round_estimate(double value);
