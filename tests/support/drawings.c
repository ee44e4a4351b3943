#include "drawings.h"

#define DEGREE (G_PI / 180)

Line line_between(double x1, double y1, double x2, double y2)
{
    double theta = fmod(atan2(y2 - y1, x2 - x1) / DEGREE + 270, 180);
    return (Line){x1 * cos(theta * DEGREE) + y1 * sin(theta * DEGREE), theta, 0, x1, y1, x2, y2};
}

Line line_through(const WpImage *image, double x, double y, double theta)
{
    double far = image->width + image->height;
    double dx = -far * sin(theta * DEGREE), dy = far * cos(theta * DEGREE);
    return line_between(x - dx, y - dy, x + dx, y + dy);
}

WpImage *paper_new(int width, int height, int level)
{
    WpImage *paper = wp_image_new(width, height, srgb8(1), NULL);
    memset(paper->pixels, level, wp_image_bytes(paper));
    return paper;
}

/* Visits the pixels up to `reach` steps to each side, or for 0 the nearest one alone. */
static void trace(WpImage *paper, Line line, int reach, double width, int level)
{
    bool flat = fabs(line.x2 - line.x1) > fabs(line.y2 - line.y1);
    double u1 = flat ? line.x1 : line.y1, u2 = flat ? line.x2 : line.y2;
    double v1 = flat ? line.y1 : line.x1, v2 = flat ? line.y2 : line.x2;
    double slope = (v2 - v1) / (u2 - u1);
    for (int u = (int)ceil(MIN(u1, u2)); u <= MAX(u1, u2); u++) {
        double middle = v1 + slope * (u - u1);
        for (int v = (int)lround(middle) - reach; v <= lround(middle) + reach; v++) {
            int x = flat ? u : v, y = flat ? v : u;
            if (x < 0 || y < 0 || x >= paper->width || y >= paper->height)
                continue;
            double share = reach ? width / 2 + 0.5 - fabs(v - middle) / hypot(1, slope) : 1;
            guint8 *pixel = wp_image_at(paper, x, y);
            *pixel = (guint8)lround(*pixel + (level - *pixel) * CLAMP(share, 0, 1));
        }
    }
}

void draw_stroke(WpImage *paper, Line line, double width, int level)
{
    trace(paper, line, (int)width + 2, width, level);
}

void draw_dots(WpImage *paper, Line line, int level)
{
    trace(paper, line, 0, 0, level);
}

void add_grain(WpImage *paper, double deviation, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < wp_image_bytes(paper); i++) {
        guint32 bits = g_rand_int(random); /* the sum of four bytes is close to a Gaussian */
        int sum = (int)((bits & 255) + (bits >> 8 & 255) + (bits >> 16 & 255) + (bits >> 24));
        double level = paper->pixels[i] + (sum - 510) * deviation / 147.8 + 0.5;
        paper->pixels[i] = (guint8)CLAMP(level, 0, 255);
    }
}

void add_specks(WpImage *paper, double share, guint32 seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (size_t i = 0; i < wp_image_bytes(paper); i++)
        if (g_rand_int(random) < share * G_MAXUINT32)
            paper->pixels[i] = 255;
}

/* A letter is a stem and two bars, each of which may be missing. Some stems rise or hang. */
static bool is_ink(double x, double y)
{
    enum { LEADING = 22, PITCH = 9, BODY = 10 };
    int row = (int)(y / LEADING);
    x += row * 3.7;
    guint32 hash = ((guint32)(x / PITCH) * 2654435761U ^ (guint32)row * 40503U) * 2246822519U >> 20;
    double u = x - (int)(x / PITCH) * PITCH, v = y - row * LEADING - 6;
    if (hash % 6 == 0 || u > 5 + (hash >> 3 & 3))
        return false;
    bool stem = u < 2 && v > (hash & 32 ? -5 : 0) && v < BODY + (hash % 7 ? 0 : 4);
    return stem || (hash & 64 && v > 0 && v < 1.8) || (hash & 384 && v > BODY - 1.8 && v < BODY);
}

WpImage *page_new(int width, int height, double skew)
{
    enum { MARGIN = 40, SAMPLES = 3 };
    WpImage *page = paper_new(width, height, 0);
    double c = cos(skew * DEGREE), s = sin(skew * DEGREE);
    for (int at = 0; at < width * height; at++) {
        int ink = 0, column = at % width, row = at / width;
        for (int i = 0; i < SAMPLES * SAMPLES; i++) {
            double x = column - width / 2.0 + (i % SAMPLES) / (double)SAMPLES;
            double y = row - height / 2.0 + i / (double)(SAMPLES * SAMPLES);
            double u = x * c + y * s + width / 2.0, v = y * c - x * s + height / 2.0;
            ink += u > MARGIN && v > MARGIN && u < width - MARGIN && v < height - MARGIN &&
                   is_ink(u, v);
        }
        page->pixels[at] = (guint8)(245 - 225 * ink / (SAMPLES * SAMPLES));
    }
    return page;
}

GArray *find_lines(Device *device, const char *steps, const WpImage *image)
{
    g_autofree char *reporting = g_strconcat(steps, " target=none", NULL);
    g_autoptr(WpResult) result = run_input(device, reporting, (WpInput){.image = image});
    GArray *list = g_array_ref(last_found(result)->list);
    for (guint i = 0; i < count_lines(list); i++) {
        Line line = line_at(list, i);
        g_assert_true(line.theta >= 0 && line.theta < 180);
        g_assert_true(i == 0 || line.votes <= line_at(list, i - 1).votes);
        double c = cos(line.theta * DEGREE), s = sin(line.theta * DEGREE);
        g_assert_cmpfloat_with_epsilon(line.x1 * c + line.y1 * s, line.rho, 0.01);
        g_assert_cmpfloat_with_epsilon(line.x2 * c + line.y2 * s, line.rho, 0.01);
    }
    return list;
}

bool lines_agree(Line a, Line b, double pixels, double degrees)
{
    bool flipped = fabs(a.theta - b.theta) > 90;
    return fabs(remainder(a.theta - b.theta, 180)) <= degrees &&
           fabs(a.rho - (flipped ? -b.rho : b.rho)) <= pixels;
}

void assert_lines(const GArray *list, const Line *wanted, guint count)
{
    GString *faults = g_string_new(count_lines(list) == count ? NULL : "Another count.\n");
    for (guint i = 0; i < count; i++) {
        int matches = 0;
        for (guint k = 0; k < count_lines(list); k++)
            matches += lines_agree(line_at(list, k), wanted[i], 0.5, 0.1);
        if (matches != 1)
            g_string_append_printf(faults, "%d of (%.3f, %.3f)\n", matches, wanted[i].rho,
                                   wanted[i].theta);
    }
    for (guint k = 0; faults->len && k < count_lines(list); k++)
        g_string_append_printf(faults, "Found (%.3f, %.3f) with %g votes\n", line_at(list, k).rho,
                               line_at(list, k).theta, line_at(list, k).votes);
    if (faults->len)
        g_error("%s", faults->str);
    g_string_free(faults, TRUE);
}
