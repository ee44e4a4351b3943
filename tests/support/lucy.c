#include "lucy.h"

#include "picture.h"

Plane plane_new(int width, int height)
{
    return (Plane){width, height, g_new0(double, (size_t)width *height)};
}

void plane_clear(Plane *plane)
{
    g_clear_pointer(&plane->values, g_free);
}

Plane plane_of(const WpImage *image, int channel)
{
    Plane plane = plane_new(image->width, image->height);
    for (int i = 0; i < plane.width * plane.height; i++)
        plane.values[i] = sample_get(image, i % plane.width, i / plane.width).v[channel];
    return plane;
}

Plane plane_of_kernel(const char *text)
{
    g_autofree char *bare = g_strstrip(g_strdup(text));
    g_auto(GStrv) rows = g_strsplit_set(bare, ";\n", -1);
    g_auto(GStrv) cells = g_regex_split_simple("[;,\\s]+", bare, 0, 0);
    int height = (int)g_strv_length(rows), count = (int)g_strv_length(cells);
    Plane kernel = plane_new(count / MAX(height, 1), height);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += kernel.values[i] = fmax(g_ascii_strtod(cells[i], NULL), 0);
    for (int i = 0; i < count; i++)
        kernel.values[i] /= sum;
    return kernel;
}

Plane plane_part(Plane plane, WpRect part, char edge)
{
    Plane cut = plane_new(part.width, part.height);
    for (int i = 0; i < cut.width * cut.height; i++) {
        int x = resolve(part.x + i % cut.width, plane.width, edge);
        int y = resolve(part.y + i / cut.width, plane.height, edge);
        cut.values[i] = x < 0 || y < 0 ? 0 : plane.values[y * plane.width + x];
    }
    return cut;
}

WpImage *plane_to_image(Plane plane)
{
    WpImage *image = wp_image_new(plane.width, plane.height, floats(1), NULL);
    for (int i = 0; i < plane.width * plane.height; i++)
        ((float *)image->pixels)[i] = (float)plane.values[i];
    return image;
}

Plane plane_convolve(Plane plane, Plane kernel, bool correlates, char edge)
{
    int left = kernel.width / 2, top = kernel.height / 2, sign = correlates ? 1 : -1;
    g_auto(Plane) wide = plane_part(
        plane, (WpRect){-left, -top, plane.width + 2 * left, plane.height + 2 * top}, edge);
    Plane sums = plane_new(plane.width, plane.height);
    for (int k = 0; k < kernel.width * kernel.height; k++) {
        double weight = kernel.values[k];
        const double *in = wide.values + (top + sign * (k / kernel.width - top)) * wide.width +
                           left + sign * (k % kernel.width - left);
        for (int y = 0; weight != 0 && y < plane.height; y++)
            for (int x = 0; x < plane.width; x++)
                sums.values[y * plane.width + x] += weight * in[y * wide.width + x];
    }
    return sums;
}

Plane plane_lucy(Plane data, Plane kernel, int rounds, char edge)
{
    Plane estimate = plane_part(data, (WpRect){0, 0, data.width, data.height}, edge);
    for (int round = 0; round < rounds; round++) {
        g_auto(Plane) ratio = plane_convolve(estimate, kernel, false, edge);
        for (int i = 0; i < data.width * data.height; i++)
            ratio.values[i] = data.values[i] / ratio.values[i];
        g_auto(Plane) factor = plane_convolve(ratio, kernel, true, edge);
        for (int i = 0; i < data.width * data.height; i++)
            estimate.values[i] *= factor.values[i];
    }
    return estimate;
}
