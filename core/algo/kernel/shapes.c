#include "shapes.h"

#define GAUSSIAN_SIGMAS 4
#define HAT_SIGMAS 5

typedef double Profile(double x, double y, const double *numbers);

static WpKernel *sample(Profile *profile, const double *numbers, double reach_x, double reach_y)
{
    int half_x = (int)ceil(reach_x), half_y = (int)ceil(reach_y);
    size_t width = 2 * half_x + 1, count = width * (2 * half_y + 1);
    double *weights = g_new(double, count), positive = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = profile((int)(i % width) - half_x, (int)(i / width) - half_y, numbers);
        positive += MAX(weights[i], 0);
    }
    for (size_t i = 0; i < count; i++)
        weights[i] /= positive;
    return wp_kernel_new((int)width, 2 * half_y + 1, weights, NULL);
}

static double exponent(double x, double y, double sigma)
{
    return x == 0 && y == 0 ? 0 : (x * x + y * y) / (2 * sigma * sigma);
}

static double bell(double x, double y, const double *sigma)
{
    return exp(-exponent(x, y, *sigma));
}

WpKernel *wp_kernel_gaussian(const double *sigma)
{
    return sample(bell, sigma, GAUSSIAN_SIGMAS * *sigma, GAUSSIAN_SIGMAS * *sigma);
}

/* The share of a pixel that lies within `reach`, given the distance of its centre. */
static double coverage(double distance, double reach)
{
    return CLAMP(reach + 0.5 - distance, 0, 1);
}

static double disc(double x, double y, const double *radius)
{
    return coverage(hypot(x, y), *radius);
}

WpKernel *wp_kernel_disc(const double *radius)
{
    return sample(disc, radius, *radius - 0.5, *radius - 0.5);
}

double wp_iris_coverage(double x, double y, const double *numbers)
{
    double radius = fmax(numbers[0], 0.5), distance = hypot(x, y);
    if (numbers[1] == 0 || distance > radius + 0.5)
        return coverage(distance, radius);
    double half_side = G_PI / numbers[1], angle = atan2(x, -y) - numbers[2] * G_PI / 180;
    double to_side = distance * cos(remainder(angle - half_side, 2 * half_side));
    return fmin(coverage(to_side, radius * cos(half_side)), coverage(distance, radius));
}

WpKernel *wp_kernel_iris(const double *numbers)
{
    double reach = fmax(numbers[0] - 0.5, 0);
    return sample(wp_iris_coverage, numbers, reach, reach);
}

/* The numbers are half the length, and the direction's cosine and sine. */
static double streak(double x, double y, const double *numbers)
{
    double along = x * numbers[1] + y * numbers[2], across = y * numbers[1] - x * numbers[2];
    return coverage(fabs(along), numbers[0]) * coverage(fabs(across), 0.5);
}

/* So that a right angle gives a single row or column. */
static double snap(double value)
{
    return fabs(value) < 1e-12 ? 0 : value;
}

WpKernel *wp_kernel_motion(const double *numbers)
{
    double half = numbers[0] / 2, angle = numbers[1] * G_PI / 180;
    double c = snap(cos(angle)), s = snap(sin(angle));
    return sample(streak, (double[]){half, c, s}, (half + 0.5) * fabs(c) + fabs(s) - 1,
                  (half + 0.5) * fabs(s) + fabs(c) - 1);
}

/* The numbers are sigma and the exponent at which the sign turns. */
static double hat(double x, double y, const double *numbers)
{
    return (numbers[1] - exponent(x, y, numbers[0])) * bell(x, y, numbers);
}

/* In the limit the sign turns at 1. Turning at the samples' own mean makes them sum to 0. */
WpKernel *wp_kernel_hat(const double *sigma)
{
    double reach = ceil(HAT_SIGMAS * *sigma), total = 0, moment = 0;
    for (int x = -(int)reach; x <= (int)reach; x++) {
        total += bell(x, 0, sigma);
        moment += bell(x, 0, sigma) * exponent(x, 0, *sigma);
    }
    return sample(hat, (double[]){*sigma, 2 * moment / total}, reach, reach);
}
