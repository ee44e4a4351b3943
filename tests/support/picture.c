#include "picture.h"

size_t area(const Picture *picture)
{
    return (size_t)picture->width * picture->height;
}

Color *copy_pixels(const Picture *picture)
{
    return g_memdup2(picture->pixels, area(picture) * sizeof(Color));
}

double recode(double value, bool from_linear, bool to_linear)
{
    if (from_linear == to_linear)
        return value;
    if (to_linear)
        return value > 0.04045 ? pow((value + 0.055) / 1.055, 2.4) : value / 12.92;
    return value > 0.0031308 ? 1.055 * pow(value, 1 / 2.4) - 0.055 : value * 12.92;
}

void set_linear(Picture *picture, bool linear)
{
    for (size_t i = 0; i < area(picture); i++)
        for (int c = 0; c < 3; c++)
            picture->pixels[i].v[c] = recode(picture->pixels[i].v[c], picture->linear, linear);
    picture->linear = linear;
}

Picture read_picture(const WpImage *image)
{
    Picture picture = {.width = image->width,
                       .height = image->height,
                       .has_alpha = image->format.has_alpha,
                       .linear = image->format.space == WP_LINEAR};
    picture.pixels = g_new0(Color, area(&picture));
    for (size_t i = 0; i < area(&picture); i++)
        picture.pixels[i] = sample_get(image, (int)(i % image->width), (int)(i / image->width));
    return picture;
}

double largest_magnitude(const Picture *picture, bool premultiplied)
{
    double largest = 0;
    for (size_t i = 0; i < area(picture); i++) {
        const double *v = picture->pixels[i].v;
        for (int c = 0; c < 3 + picture->has_alpha; c++)
            largest = fmax(largest, fabs(premultiplied && c < 3 ? v[c] * v[3] : v[c]));
    }
    return largest;
}

const char *word(Step step, const char *key, const char *fallback)
{
    for (step++; *step && strchr(*step, '='); step++)
        if (g_str_has_prefix(*step, key) && (*step)[strlen(key)] == '=')
            return *step + strlen(key) + 1;
    return fallback;
}

bool says(Step step, const char *key, const char *value)
{
    return g_str_equal(word(step, key, ""), value);
}

double number(Step step, const char *key, double fallback)
{
    const char *text = word(step, key, NULL);
    return text ? g_ascii_strtod(text, NULL) : fallback;
}

int resolve(int at, int length, char edge)
{
    if (at >= 0 && at < length)
        return at;
    if (edge == 'z')
        return -1;
    if (edge == 'c')
        return CLAMP(at, 0, length - 1);
    int copy = (int)floor((double)at / length), within = at - copy * length;
    return edge == 'm' && copy % 2 ? length - 1 - within : within;
}
