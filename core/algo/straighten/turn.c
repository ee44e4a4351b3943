#include "turn.h"

#include "core/backend/primitives/sample-pixels.h"
#include "core/maths/pixel/pointwise.h"

WpHomography wp_turn_to_source(WpTurn turn)
{
    double c = cos(turn.angle * G_PI / 180) / turn.zoom,
           s = sin(turn.angle * G_PI / 180) / turn.zoom;
    double x = (turn.width - 1) / 2.0, y = (turn.height - 1) / 2.0,
           k = -turn.convergence / turn.zoom;
    /* From the centre, (dx, dy) goes to (c dx + s dy, c dy - s dx) / (1 + k dy). */
    return (WpHomography){{{c, s + x * k, x * (1 - k * y) - c * x - s * y},
                           {-s, c + y * k, y * (1 - k * y) + s * x - c * y},
                           {0, k, 1 - k * y}}};
}

void wp_turn_point(WpTurn turn, double *x, double *y)
{
    double c = cos(turn.angle * G_PI / 180), s = sin(turn.angle * G_PI / 180);
    double dx = *x - (turn.width - 1) / 2.0, dy = *y - (turn.height - 1) / 2.0;
    double across = c * dx - s * dy, down = s * dx + c * dy;
    double scale = turn.zoom / (1 + turn.convergence * down);
    *x = across * scale + (turn.width - 1) / 2.0;
    *y = down * scale + (turn.height - 1) / 2.0;
}

/* Each corner gives a bound for each axis, since the source's side is linear in the zoom. */
double wp_turn_covering_zoom(WpTurn turn)
{
    double c = cos(turn.angle * G_PI / 180), s = sin(turn.angle * G_PI / 180), zoom = 1;
    for (int corner = 0; corner < 4; corner++) {
        double x = corner & 1 ? turn.width : -turn.width,
               y = corner & 2 ? turn.height : -turn.height;
        double reach = fmax(fabs(c * x + s * y) / turn.width, fabs(c * y - s * x) / turn.height);
        zoom = fmax(zoom, reach + turn.convergence * y / 2);
    }
    return zoom;
}

/* Transparent pixels come below all others. */
static float brightness(const WpSample *sample)
{
    return sample->run->a > 0 ? wp_luminance(*sample->run) : -1;
}

static int compare_samples(const void *first, const void *second)
{
    return (brightness(first) > brightness(second)) - (brightness(first) < brightness(second));
}

/* The middle of the closest half of the samples, so that neither ink nor a frame has a say. */
WpPixel wp_paper_color(WpBackend *backend, const WpView *image)
{
    enum { MIDDLE_SHARE = 4 };
    g_autofree WpSample *samples = wp_sample_pixels(backend, image);
    int count = 0, start = 0;
    for (int i = 0; i < WP_SAMPLES; i++)
        if (!wp_is_unbounded(brightness(&samples[i])))
            samples[count++] = samples[i];
    if (count == 0)
        return wp_pixel(0, 0, 0, 1);
    qsort(samples, count, sizeof *samples, compare_samples);
    int half = count / 2;
    for (int i = 0; i + half < count; i++)
        if (brightness(&samples[i + half]) - brightness(&samples[i]) <=
            brightness(&samples[start + half]) - brightness(&samples[start]))
            start = i;

    /* Their differences from the very middle add up exactly where the paper is plain. */
    const WpSample *middle = &samples[start + half / 2];
    int reach = half / 2 / MIDDLE_SHARE;
    WpPixel paper = *middle->run;
    for (int i = -reach; i <= reach; i++)
        paper = wp_add_share(paper, wp_add_share(*middle[i].run, *middle->run, -1),
                             1.0f / (float)(2 * reach + 1));
    return paper;
}
