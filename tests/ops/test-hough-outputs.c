/* What hough makes of its lines: segments, the overlay and the accumulator; and what it refuses. */
#include "tests/support/drawings.h"

static void assert_segment(const GArray *list, Line wanted, double pixels)
{
    int matches = 0;
    for (guint i = 0; i < count_lines(list); i++) {
        Line got = line_at(list, i);
        matches += hypot(got.x1 - wanted.x1, got.y1 - wanted.y1) <= pixels &&
                   hypot(got.x2 - wanted.x2, got.y2 - wanted.y2) <= pixels;
    }
    g_assert_cmpint(matches, ==, 1);
}

static void test_segments(Device *device)
{
    /* Three lie on one line, with gaps of 60 and 20. The last crosses the first. */
    Line parts[] = {line_between(20, 50, 220, 70), line_between(280, 76, 430, 91),
                    line_between(450, 93, 490, 97), line_between(100, 20, 160, 280)};
    g_autoptr(WpImage) paper = paper_new(520, 300, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        draw_dots(paper, parts[i], 255);

    g_autoptr(GArray) given = find_lines(device, "hough show=segments detect=given", paper);
    g_autoptr(GArray) traced = find_lines(device, "hough show=segments", paper);
    g_assert_true(count_lines(given) == 4 && count_lines(traced) == 4);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        assert_segment(given, parts[i], 0.5);
        assert_segment(traced, parts[i], 2.5);
    }
    g_assert_true(line_at(given, 0).votes == 261 && line_at(given, 3).votes == 41);

    g_autoptr(GArray) joined =
        find_lines(device, "hough show=segments detect=given max-gap=20", paper);
    g_assert_cmpuint(count_lines(joined), ==, 3);
    assert_segment(joined, line_between(280, 76, 490, 97), 0.5);
    g_autoptr(GArray) longer =
        find_lines(device, "hough show=segments detect=given min-length=45", paper);
    g_assert_cmpuint(count_lines(longer), ==, 3);

    add_specks(paper, 0.03, 1);
    g_autoptr(GArray) noisy = find_lines(device, "hough show=segments detect=given", paper);
    g_assert_cmpuint(count_lines(noisy), ==, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        assert_segment(noisy, parts[i], 8);
}

/* More of them than the first room for segments, on lines longer than a batch of steps. */
static void test_many_dashes(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(9000, 200, 0);
    for (int y = 10; y < 200; y += 20)
        for (int x = 0; x < 9000; x += 15)
            draw_dots(paper, line_between(x, y, x + 9, y), 255);
    g_autoptr(GArray) few =
        find_lines(device, "hough show=segments detect=given min-length=10 max-gap=4", paper);
    g_autoptr(GArray) all = find_lines(
        device, "hough show=segments detect=given min-length=10 max-gap=4 max-lines=9999", paper);
    g_autoptr(WpImage) sheet = run_steps(
        device, "hough show=segments detect=given min-length=10 max-gap=4 max-lines=9999 width=1",
        paper);
    for (int at = 0; at < 9000 * 200; at++)
        g_assert_cmpint(sheet->pixels[2 * at + 1], ==, paper->pixels[at]);
    g_assert_cmpuint(count_lines(all), ==, 6000);
    g_assert_true(line_at(all, 0).votes == 10 && line_at(all, 5999).votes == 10);
    g_assert_cmpmem(few->data, few->len * sizeof(double), all->data, 20 * sizeof(Line));
}

static void test_overlay(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(8300, 200, 0);
    Line line = line_through(paper, 4000, 100, 91);
    draw_stroke(paper, line, 2, 255);
    WpInput input = {.image = paper, .sheet = srgb8(4)};
    g_autoptr(WpResult) result = run_input(device, "hough width=3 color=#20c040", input);
    for (int x = 0; x < paper->width; x++) {
        double covered = 0, middle = 0, turn = line.theta * G_PI / 180;
        for (int y = 0; y < paper->height; y++) {
            Color color = sample_get(result->image, x, y);
            g_assert_true(color.v[3] == 0 || lround(255 * color.v[1]) == 0xc0);
            covered += color.v[3];
            middle += color.v[3] * y;
        }
        g_assert_cmpfloat_with_epsilon(covered, 3, 0.1);
        g_assert_cmpfloat_with_epsilon(middle / covered, (line.rho - x * cos(turn)) / sin(turn),
                                       0.1);
    }
}

static void test_edge_map(Device *device)
{
    g_autoptr(WpImage) image = image_noise(150, 90, srgb8(4), 1);
    g_autoptr(WpImage) voters = run_steps(device, "hough show=edges", image),
                       edges = run_steps(device, "canny", image);
    assert_same_pixels(voters, edges);
}

/* Counts the votes in doubles. Places in a row have 32 bits, so a vote on the border of two bins
 * may differ. */
static void check_accumulator(Device *device, const WpImage *paper, double rho_step, double first,
                              double last, double angle_step, int angles, bool weighted)
{
    g_autofree char *steps =
        g_strdup_printf("hough detect=given show=accumulator rho-step=%g angle-min=%g angle-max=%g "
                        "angle-step=%g votes=%s",
                        rho_step, first, last, angle_step, weighted ? "weighted" : "binary");
    g_autoptr(WpImage) picture = run_steps(device, steps, paper);
    int middle = (int)ceil(hypot(paper->width, paper->height) / rho_step);
    g_assert_true(picture->width == angles && picture->height == 2 * middle + 1);

    size_t cells = (size_t)angles * picture->height;
    g_autofree double *votes = g_new0(double, cells), *doubt = g_new0(double, cells);
    double most = 0,
           rounding = ldexp((paper->width + paper->height) * (double)picture->height, -32);
    for (int angle = 0; angle < angles; angle++) {
        double turn = (first + angle * angle_step) * G_PI / 180, c = cos(turn), s = sin(turn);
        for (int y = 0; y < paper->height; y++) {
            for (int x = 0; x < paper->width; x++) {
                double weight =
                    weighted ? *wp_image_at(paper, x, y) : *wp_image_at(paper, x, y) > 0;
                double place = (x * c + y * s) / rho_step + middle + 0.5;
                most = MAX(most, votes[(size_t)place * angles + angle] + weight);
                votes[(size_t)place * angles + angle] += weight;
                for (int side = 0; weight > 0 && fabs(place - round(place)) < rounding && side < 2;
                     side++)
                    doubt[((size_t)round(place) - side) * angles + angle] += weight;
            }
        }
    }
    for (size_t i = 0; i < cells; i++)
        g_assert_cmpfloat_with_epsilon(((const guint16 *)picture->pixels)[i] / 65535.0,
                                       votes[i] / most, doubt[i] / most + 1e-5);
}

static void test_accumulator(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(171, 130, 0);
    draw_stroke(paper, line_through(paper, 80, 60, 33), 1, 120);
    draw_dots(paper, line_between(0, 100, 170, 100), 255);
    add_specks(paper, 0.02, 1);
    check_accumulator(device, paper, 1, 0, 180, 0.25, 720, false);
    check_accumulator(device, paper, 2.7, 80, 100, 1, 21, true);
    check_accumulator(device, paper, 0.03, 150, 95, 5, 26, false); /* one row fills a GPU block */
    check_accumulator(device, paper, 0.01, 90, 135, 9, 6, true);   /* and here it takes two */

    /* More voters than their first room, and than one launch takes. */
    g_autoptr(WpImage) busy = paper_new(3600, 2700, 0);
    draw_dots(busy, line_between(0, 100, 3599, 100), 255);
    add_specks(busy, 0.9, 1);
    check_accumulator(device, busy, 1, 85, 95, 5, 3, false);

    g_autoptr(WpImage) plain = run_steps(device, "hough show=accumulator", paper);
    g_autoptr(WpImage) bright = run_steps(device, "hough show=accumulator gain=4", paper);
    for (size_t i = 0; i < wp_image_bytes(plain) / 2; i++)
        g_assert_cmpfloat_with_epsilon(((guint16 *)bright->pixels)[i],
                                       MIN(4 * ((guint16 *)plain->pixels)[i], 65535), 3);
}

static void test_resolved_recipe_repeats(Device *device)
{
    g_autoptr(WpImage) page = page_new(500, 400, -4);
    add_grain(page, 15, 1);
    g_autoptr(WpResult) first = run_input(device, "hough show=segments", (WpInput){.image = page});
    g_autofree char *resolved = wp_recipe_steps_to_text(first->recipe);
    g_assert_null(strstr(resolved, "auto"));
    g_assert_cmpuint(count_lines(last_found(first)->list), >, 0);
    g_autoptr(WpImage) again = run_steps(device, resolved, page);
    assert_same_pixels(again, first->image);
}

static void test_refusals(void)
{
    static const char *const cases[][2] = {
        {"hough angle-step=0.0001", "*911 million cells, and the limit is 500 million*"},
        {"hough angle-step=0.01 rho-step=0.01", "*the limit is 500 million*"},
        {"hough show=accumulator angle-step=0.0003 rho-step=20", "*limit is 524288 a side*"},
        {"hough low=0.2 high=0.1", "low must not be greater than high"},
        {"hough show=accumulator blur", "*comes last*"},
        {"stars hough show=accumulator", "*after filters only"},
        {"hough show=accumulator target=replace", "*target is layer or none"},
        {"hough target=selection", "target=selection takes*"},
        {"hough blur target=path", "target=path needs hough as the last step"},
        {"canny target=path", "target=path needs hough as the last step"},
    };
    /* Only its size is looked at. */
    WpImage image = {.width = 400, .height = 299, .format = srgb8(1)};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_steps_fail(cases[i][0], &image, cases[i][1]);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("segments", test_segments);
    add_test_on_each_device("many-dashes", test_many_dashes);
    add_test_on_each_device("overlay", test_overlay);
    add_test_on_each_device("edge-map", test_edge_map);
    add_test_on_each_device("accumulator", test_accumulator);
    add_test_on_each_device("resolved-recipe-repeats", test_resolved_recipe_repeats);
    g_test_add_func("/hough/refusals", test_refusals);
    return g_test_run();
}
