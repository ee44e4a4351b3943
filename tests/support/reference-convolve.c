#include "picture.h"

typedef struct {
    int dx, dy; /* from the output pixel */
    double weight;
} Tap;

/* Zero weights are left out, which makes a large, sparse kernel cheap to check. */
static GArray *read_taps(Step step, double *magnitude, bool *has_negative)
{
    g_auto(GStrv) rows = g_strsplit(word(step, "kernel", NULL), ";", -1);
    int height = (int)g_strv_length(rows), sign = says(step, "correlate", "yes") ? 1 : -1;
    GArray *taps = g_array_new(FALSE, FALSE, sizeof(Tap));
    double sum = 0;
    *magnitude = 0;
    for (int y = 0; y < height; y++) {
        g_auto(GStrv) cells = g_strsplit(rows[y], ",", -1);
        int width = (int)g_strv_length(cells);
        for (int x = 0; x < width; x++) {
            Tap tap = {sign * (x - width / 2), sign * (y - height / 2),
                       g_ascii_strtod(cells[x], NULL)};
            sum += tap.weight;
            *magnitude += fabs(tap.weight);
            if (tap.weight != 0)
                g_array_append_val(taps, tap);
        }
    }
    double divisor = says(step, "normalize", "no") || fabs(sum) < *magnitude / 100 ? 1 : sum;
    *magnitude /= fabs(divisor);
    *has_negative = false;
    for (guint i = 0; i < taps->len; i++)
        *has_negative |= (g_array_index(taps, Tap, i).weight /= divisor) < 0;
    return taps;
}

static Color sum_at(const Picture *picture, const Color *in, const GArray *taps, size_t at,
                    char edge)
{
    Color sum = {0};
    int left = (int)(at % picture->width), top = (int)(at / picture->width);
    for (const Tap *tap = (Tap *)taps->data; tap < (Tap *)taps->data + taps->len; tap++) {
        int x = resolve(left + tap->dx, picture->width, edge);
        int y = resolve(top + tap->dy, picture->height, edge);
        for (int c = 0; c < 4 && x >= 0 && y >= 0; c++)
            sum.v[c] += tap->weight * in[(size_t)y * picture->width + x].v[c];
    }
    return sum;
}

void reference_convolve(Picture *picture, Step step, char edge)
{
    double magnitude = 0, offset = number(step, "offset", 0);
    bool has_negative = false;
    g_autoptr(GArray) taps = read_taps(step, &magnitude, &has_negative);
    bool blends = picture->has_alpha &&
                  (says(step, "alpha", "blend") || (!says(step, "alpha", "keep") && !has_negative));
    picture->accuracy =
        magnitude * (picture->accuracy + OTHER_ACCURACY * largest_magnitude(picture, blends));
    picture->blurred |= blends;

    g_autofree Color *in = copy_pixels(picture);
    for (size_t i = 0; blends && i < area(picture); i++)
        for (int c = 0; c < 3; c++)
            in[i].v[c] *= in[i].v[3];
    for (size_t i = 0; i < area(picture); i++) {
        Color sum = sum_at(picture, in, taps, i, edge);
        double alpha = blends ? fmin(sum.v[3], 1) : 1, *out = picture->pixels[i].v;
        for (int c = 0; c < 3; c++)
            out[c] = alpha < 1e-5 ? 0 : sum.v[c] / alpha + offset;
        if (blends)
            out[3] = alpha < 1e-5 ? 0 : alpha;
    }
}
