/* selective-blur and denoise, from the manual's definitions. */
#include "picture.h"

#define ACCURACY 1e-4

/* Its alpha is how much it counts. */
static Color neighbour(const Picture *picture, int x, int y, char edge)
{
    x = resolve(x, picture->width, edge);
    y = resolve(y, picture->height, edge);
    if (x < 0 || y < 0)
        return (Color){{0, 0, 0, !picture->has_alpha}};
    Color color = picture->pixels[(size_t)y * picture->width + x];
    color.v[3] = color.v[3] < 1e-5 ? 0 : fmin(color.v[3], 1);
    return color;
}

void reference_selective_blur(Picture *picture, Step step, char edge, int colors)
{
    double sigma = number(step, "sigma", 5), range = number(step, "range", 0.1);
    int radius = (int)ceil(3 * sigma);
    picture->accuracy += ACCURACY * largest_magnitude(picture, false);
    Color *result = copy_pixels(picture);
    for (size_t i = 0; radius && range && i < area(picture); i++) {
        int x = (int)(i % picture->width), y = (int)(i / picture->width);
        Color own = neighbour(picture, x, y, edge), sum = {0};
        for (int dy = -radius; own.v[3] && dy <= radius; dy++) {
            for (int dx = -radius; dx <= radius; dx++) {
                if (dx * dx + dy * dy > radius * radius)
                    continue;
                Color other = neighbour(picture, x + dx, y + dy, edge);
                double power = (dx * dx + dy * dy) / (sigma * sigma);
                for (int c = 0; c < colors; c++)
                    power += pow((other.v[c] - own.v[c]) / range, 2);
                double weight = other.v[3] * exp(-power / 2);
                for (int c = 0; c < 4; c++)
                    sum.v[c] += weight * (c < 3 ? other.v[c] : 1);
            }
        }
        for (int c = 0; own.v[3] && c < 3; c++)
            result[i].v[c] = sum.v[c] / sum.v[3];
    }
    g_free(picture->pixels);
    picture->pixels = result;
}

typedef struct {
    int patch, search, stride;
    double spread;                /* of the offsets' Gaussian */
    double luma_cost, color_cost; /* of a squared difference */
    double allowance;
    double luma_share, color_share;
} Pass;

static double mean_of(const double *v)
{
    return (v[0] + v[1] + v[2]) / 3;
}

/* Brightness is the part of a difference along the grey axis, and colour is the rest. */
static double mismatch(Pass pass, Color a, Color b, int colors)
{
    double d[] = {b.v[0] - a.v[0], b.v[1] - a.v[1], b.v[2] - a.v[2]}, mean = mean_of(d);
    double cost = pass.luma_cost * colors * mean * mean;
    for (int c = 0; c < 3; c++)
        cost += pass.color_cost * pow(d[c] - mean, 2);
    return a.v[3] * b.v[3] * (cost - pass.allowance);
}

/* The means of all squares of one side, in place. They move to their top left corners. */
static void take_means(double *values, int width, int height, int side)
{
    for (int y = 0; y + side <= height; y++) {
        for (int x = 0; x + side <= width; x++) {
            double sum = 0;
            for (int i = 0; i < side; i++)
                for (int k = 0; k < side; k++)
                    sum += values[(size_t)(y + i) * width + x + k];
            values[(size_t)y * width + x] = sum / (side * side);
        }
    }
}

static void add_offset(const Picture *picture, Pass pass, WpPoint offset, char edge, int colors,
                       Color *sums)
{
    int rim = 2 * pass.patch, width = picture->width + 2 * rim, height = picture->height + 2 * rim;
    int dx = offset.x * pass.stride, dy = offset.y * pass.stride;
    double nearness = exp(-0.5 * pow(hypot(offset.x, offset.y) / pass.spread, 2));
    g_autofree double *values = g_new0(double, (size_t)width *height);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            values[(size_t)y * width + x] =
                mismatch(pass, neighbour(picture, x - rim, y - rim, edge),
                         neighbour(picture, x - rim + dx, y - rim + dy, edge), colors);
    take_means(values, width, height, rim + 1);
    for (size_t i = 0; i < (size_t)width * height; i++)
        values[i] = nearness * exp(-fmax(values[i], 0));
    take_means(values, width, height, rim + 1);
    for (int y = 0; y < picture->height; y++) {
        for (int x = 0; x < picture->width; x++, sums++) {
            Color other = neighbour(picture, x + dx, y + dy, edge);
            for (int c = 0; c < 4; c++)
                sums->v[c] += values[(size_t)y * width + x] * other.v[3] * (c < 3 ? other.v[c] : 1);
        }
    }
}

static void run_pass(Picture *picture, Pass pass, char edge, int colors)
{
    g_autofree Color *sums = g_new0(Color, area(picture));
    for (int y = -pass.search; y <= pass.search; y++)
        for (int x = -pass.search; x <= pass.search; x++)
            if (x * x + y * y <= pass.search * (pass.search + 1))
                add_offset(picture, pass, (WpPoint){x, y}, edge, colors, sums);
    for (size_t i = 0; i < area(picture); i++) {
        double *v = picture->pixels[i].v, d[3];
        for (int c = 0; c < 3; c++)
            d[c] = v[3] < 1e-5 ? 0 : sums[i].v[c] / sums[i].v[3] - v[c];
        for (int c = 0; c < 3; c++)
            v[c] += pass.luma_share * mean_of(d) + pass.color_share * (d[c] - mean_of(d));
    }
}

void reference_denoise(Picture *picture, Step step, char edge, int colors)
{
    double noise = number(step, "noise", NAN), strength = number(step, "strength", 1);
    double color_strength = number(step, "color-strength", 1), more = fmax(color_strength, 1);
    double level = noise * fmax(strength, 1), color_level = noise * more;
    double share = fmin(color_strength, 1), left = 1 - 0.65 * share;
    double scale = 0.7 * (colors == 1 ? 1 : 1 + 0.7 * left);
    picture->accuracy += ACCURACY * largest_magnitude(picture, false);
    int search = level > 0.07 ? 10 : level > 0.02 ? 7 : 5;
    if (colors == 3 && share)
        run_pass(picture, (Pass){1, 3, 1, 2, 0, 1 / (0.6 * pow(color_level, 2)), 7, 0, share}, edge,
                 colors);
    run_pass(picture,
             (Pass){level > (colors == 1 ? 0.025 : 0.15) ? 2 : 1, search, 1, (search + 1) / 2.0,
                    1 / (scale * level * level), 0.35 / (left * scale * pow(color_level, 2)), 3,
                    fmin(strength, 1), share},
             edge, colors);
    if (colors == 3 && share)
        run_pass(picture,
                 (Pass){1, 4, more > 2 ? 5 : 3, 2.5, 1 / (4.5 * noise * color_level),
                        4 / pow(color_level, 2), 0, 0, share},
                 edge, colors);
}
