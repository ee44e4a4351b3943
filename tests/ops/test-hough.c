/* Which lines hough finds, and how exactly. */
#include "tests/support/drawings.h"

static const char *const both_ways[] = {"hough", "hough detect=given", "canny hough detect=given"};

static void check(Device *device, const char *steps, const WpImage *image, const Line *wanted,
                  guint count)
{
    g_test_message("%s on %dx%d", steps, image->width, image->height);
    g_autoptr(GArray) list = find_lines(device, steps, image);
    assert_lines(list, wanted, count);
}

static void check_both_ways(Device *device, const WpImage *image, const Line *wanted, guint count)
{
    for (size_t i = 0; i < G_N_ELEMENTS(both_ways); i++)
        check(device, both_ways[i], image, wanted, count);
}

static void test_upright_line_comes_once(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(200, 200, 0);
    draw_dots(paper, line_between(100, 0, 100, 199), 255);
    for (size_t i = 0; i < G_N_ELEMENTS(both_ways); i++) {
        g_autoptr(GArray) list = find_lines(device, both_ways[i], paper);
        Line line = line_at(list, 0);
        g_assert_cmpuint(count_lines(list), ==, 1);
        g_assert_true(line.theta == 0 && line.votes == 200 && line.y1 == 0 && line.y2 == 199);
        g_assert_cmpfloat_with_epsilon(line.rho, 100, 0.01);
    }
}

static void test_angle_window(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(200, 200, 0);
    Line lines[] = {line_through(paper, 0, 100, 90), line_through(paper, 40, 100, 175),
                    line_through(paper, 160, 100, 6), line_through(paper, 100, 40, 77)};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        draw_stroke(paper, lines[i], 1, 255);
    check(device, "hough angle-min=80 angle-max=100", paper, lines, 1);
    check(device, "hough angle-min=80 angle-max=100 detect=given", paper, lines, 1);
    check(device, "hough angle-min=90 angle-max=90", paper, lines, 1);
    check(device, "hough angle-min=170 angle-max=10", paper, lines + 1, 2);
    check(device, "hough angle-min=170 angle-max=10 detect=given", paper, lines + 1, 2);
    check(device, "hough angle-min=100 angle-max=80", paper, lines + 1, 3);
    check(device, "hough angle-min=20 angle-max=70", paper, NULL, 0);
}

static void test_lines_across_corners(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(512, 64, 0);
    Line lines[] = {line_between(-3, 31, 31, -3), line_between(480, -3, 514, 31),
                    line_between(-3, 32, 31, 66), line_between(480, 66, 514, 32)};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        draw_dots(paper, lines[i], 255);
    g_assert_cmpfloat(lines[1].rho, <, 0);
    check(device, "hough detect=given", paper, lines, 4);

    /* The border bends Canny's edges on so short a line, so they are checked where they lie. */
    g_autoptr(GArray) list = find_lines(device, "hough", paper);
    g_assert_cmpuint(count_lines(list), ==, 4);
    for (guint i = 0; i < 4; i++) {
        int matches = 0;
        for (guint k = 0; k < 4; k++) {
            Line line = line_at(list, k);
            double turn = lines[i].theta * G_PI / 180, c = cos(turn), s = sin(turn);
            matches += fabs(line.x1 * c + line.y1 * s - lines[i].rho) < 0.5 &&
                       fabs(line.x2 * c + line.y2 * s - lines[i].rho) < 0.5;
        }
        g_assert_cmpint(matches, ==, 1);
    }
}

static void test_tied_peaks(Device *device)
{
    g_autoptr(WpImage) grid = paper_new(420, 420, 0);
    for (int at = 10; at < 420; at += 20) {
        draw_dots(grid, line_between(at, 0, at, 419), 255);
        draw_dots(grid, line_between(0, at, 419, at), 255);
    }
    g_autoptr(GArray) all = find_lines(device, "hough detect=given max-lines=100", grid);
    g_assert_cmpuint(count_lines(all), ==, 42);
    g_assert_true(line_at(all, 0).votes == 420 && line_at(all, 41).votes == 420);
    g_autoptr(GArray) traced = find_lines(device, "hough max-lines=100", grid);
    g_assert_cmpuint(count_lines(traced), ==, 42);
    for (int run = 0; run < 20; run++) {
        g_autoptr(GArray) list = find_lines(
            device, run % 2 ? "hough max-lines=7" : "hough detect=given max-lines=7", grid);
        g_assert_cmpmem(list->data, list->len * sizeof(double), (run % 2 ? traced : all)->data,
                        7 * sizeof(Line));
    }
}

static void scatter_lines(const WpImage *paper, guint32 seed, Line *lines, int count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (int i = 0; i < count; i++) {
        double x = paper->width * g_rand_double_range(random, 0.3, 0.7);
        double y = paper->height * g_rand_double_range(random, 0.3, 0.7);
        lines[i] =
            line_through(paper, x, y, (i + g_rand_double_range(random, 0, 0.9)) * 180 / count);
    }
}

static void check_in_noise(Device *device, int width, int height, const Line *lines, int count,
                           guint32 seed)
{
    g_autoptr(WpImage) photo = paper_new(width, height, 150), mask = paper_new(width, height, 0);
    for (int i = 0; i < count; i++) {
        draw_stroke(photo, lines[i], 1.5 + i % 4, i % 2 ? 40 : 250);
        draw_dots(mask, lines[i], 255);
    }
    add_grain(photo, 12, seed);
    add_specks(mask, 0.05, seed);
    check(device, "hough", photo, lines, count);
    check(device, "hough detect=given", mask, lines, count);
}

static void test_lines_in_noise(Device *device)
{
    for (guint32 seed = 0; seed < 12; seed++) {
        Line lines[6];
        WpImage shape = {.width = 400 + 61 * (int)seed, .height = 900 - 43 * (int)seed};
        scatter_lines(&shape, seed, lines, G_N_ELEMENTS(lines));
        check_in_noise(device, shape.width, shape.height, lines, G_N_ELEMENTS(lines), seed);
    }
}

/* Half way between two angles, a line smears over 26 bins. */
static void test_wide_image(Device *device)
{
    WpImage shape = {.width = 12000, .height = 700};
    Line lines[] = {line_through(&shape, 6000, 120.3, 90.125),
                    line_through(&shape, 6000, 400, 88.37), line_through(&shape, 6000, 640.3, 90),
                    line_between(7000, 30, 9500, 260)};
    check_in_noise(device, shape.width, shape.height, lines, G_N_ELEMENTS(lines), 1);
}

static void test_strokes_and_steps(Device *device)
{
    for (int width = 1; width <= 6; width++) {
        g_autoptr(WpImage) paper = paper_new(300, 240, 0);
        Line line = line_through(paper, 140.3, 120, 31 * width - 30.6);
        draw_stroke(paper, line, width, 255);
        check(device, "hough", paper, &line, 1);
        check(device, "hough detect=given", paper, &line, 1);
        if (width <= 3)
            check(device, "canny hough detect=given", paper, &line, 1);
    }

    for (int width = 7; width <= 12; width++) {
        g_autoptr(WpImage) paper = paper_new(640, 480, 0);
        Line line = line_through(paper, 300.3, 250, 29 * width - 190.4);
        draw_stroke(paper, line, width, 255);
        check(device, "hough detect=given", paper, &line, 1);
        /* Near the limit it is one line or two, and never a diagonal between them. */
        g_autoptr(GArray) sides = find_lines(device, "hough", paper);
        g_assert_true(count_lines(sides) == 2 || (width == 7 && count_lines(sides) == 1));
        for (guint i = 0; i < count_lines(sides); i++)
            g_assert_true(lines_agree(line_at(sides, i), line, width / 2.0 + 0.5, 0.1));
    }

    /* A bar has two edges, and they lie between pixels. */
    g_autoptr(WpImage) bar = paper_new(300, 240, 200);
    image_fill_box(bar, 100, 0, 30, 240, (Color){{0.2, 0.2, 0.2, 1}});
    g_autoptr(GArray) list = find_lines(device, "hough", bar);
    g_assert_cmpuint(count_lines(list), ==, 2);
    g_assert_cmpfloat_with_epsilon(line_at(list, 0).rho, 99.5, 0.02);
    g_assert_cmpfloat_with_epsilon(line_at(list, 1).rho, 129.5, 0.02);
}

static void test_close_lines_stay_apart(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(600, 300, 0);
    Line lines[] = {line_through(paper, 300, 60, 92), line_through(paper, 300, 72, 92),
                    line_through(paper, 300, 200, 88), line_through(paper, 300, 200, 92.5)};
    for (size_t i = 0; i < G_N_ELEMENTS(lines); i++)
        draw_stroke(paper, lines[i], 1.5, 255);
    check_both_ways(device, paper, lines, 4);
}

static void test_nothing_to_find(Device *device)
{
    static const int sizes[][2] = {{1, 1}, {1, 90}, {90, 2}, {333, 200}};
    static const char *const steps[] = {"hough", "hough detect=given", "hough edge=zero",
                                        "hough detect=given votes=weighted show=segments"};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        for (size_t k = 0; k < G_N_ELEMENTS(steps); k++) {
            bool is_thin = MIN(sizes[i][0], sizes[i][1]) < 3; /* then lit pixels are a line */
            g_autoptr(WpImage) blank = paper_new(sizes[i][0], sizes[i][1], is_thin ? 0 : 255);
            check(device, steps[k], blank, NULL, 0);
        }
    }
    g_autoptr(WpImage) grain = paper_new(900, 700, 128), specks = paper_new(900, 700, 0);
    add_grain(grain, 20, 1);
    add_specks(specks, 0.2, 1);
    check(device, "hough", grain, NULL, 0);
    check(device, "hough detect=given", specks, NULL, 0);

    g_autoptr(WpImage) framed = paper_new(300, 200, 0);
    image_fill_box(framed, 1, 1, 298, 198, (Color){{1, 1, 1, 1}});
    check(device, "hough", framed, NULL, 0);
}

static void test_weighted_votes(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(400, 300, 0);
    Line lines[] = {line_between(0, 40, 399, 40), line_between(200, 0, 200, 149)};
    draw_dots(paper, lines[0], 51);
    draw_dots(paper, lines[1], 255);
    g_autoptr(GArray) binary = find_lines(device, "hough detect=given", paper);
    g_assert_true(line_at(binary, 0).votes == 400 && line_at(binary, 1).votes == 150);
    g_autoptr(GArray) weighted = find_lines(device, "hough detect=given votes=weighted", paper);
    assert_lines(weighted, lines, 2);
    g_assert_true(line_at(weighted, 0).votes == 150 &&
                  line_at(weighted, 1).votes == 80.8); /* they cross */
    g_autoptr(GArray) contrast = find_lines(device, "hough votes=weighted", paper);
    g_assert_true(lines_agree(line_at(contrast, 0), lines[1], 0.5, 0.1));

    /* A step from black to white has a contrast of 1, however it is smoothed. */
    g_autoptr(WpImage) step = paper_new(300, 200, 0);
    image_fill_box(step, 150, 0, 150, 200, (Color){{1, 1, 1, 1}});
    for (int halves = 0; halves < 6; halves++) {
        g_autofree char *steps = g_strdup_printf("hough votes=weighted sigma=%g", halves / 2.0);
        g_autoptr(GArray) list = find_lines(device, steps, step);
        g_assert_cmpfloat_with_epsilon(line_at(list, 0).votes, 200, 0.05);
    }

    /* A trail on a sky: every pixel votes. */
    g_autoptr(WpImage) sky = paper_new(1300, 1000, 30);
    Line trail = line_through(sky, 600, 450, 63.1);
    draw_stroke(sky, trail, 2, 70);
    add_grain(sky, 8, 2);
    check(device, "hough detect=given votes=weighted", sky, &trail, 1);
}

static void test_other_steps(Device *device)
{
    static const char *const options[] = {
        "rho-step=0.1", "rho-step=0.7 angle-step=0.02", "rho-step=3",
        "angle-step=1", "angle-step=1.7 rho-step=8",    "sigma=0",
        "sigma=3"};
    g_autoptr(WpImage) paper = paper_new(500, 400, 30);
    Line lines[4];
    scatter_lines(paper, 3, lines, 4);
    for (int i = 0; i < 4; i++)
        draw_stroke(paper, lines[i], 2, 230);
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        g_autofree char *steps = g_strconcat("hough ", options[i], NULL);
        check(device, steps, paper, lines, 4);
    }
}

static void test_selection_limits_search(Device *device)
{
    g_autoptr(WpImage) paper = paper_new(500, 300, 0), selection = paper_new(500, 300, 0);
    Line inside = line_through(paper, 100, 150, 10);
    draw_stroke(paper, inside, 2, 60);
    draw_stroke(paper, line_through(paper, 400, 150, 170), 2, 255);
    image_fill_box(selection, 30, 50, 150, 200, (Color){{1, 1, 1, 1}});
    for (size_t i = 0; i < G_N_ELEMENTS(both_ways); i++) {
        g_autoptr(WpResult) result =
            run_input(device, both_ways[i], (WpInput){.image = paper, .selection = selection});
        assert_lines(last_found(result)->list, &inside, 1);
        g_assert_cmpfloat(line_at(last_found(result)->list, 0).votes, ==, 200);
        g_assert_cmpfloat(sample_get(result->image, 100, 150).v[3], ==, 1);
        g_assert_cmpfloat(sample_get(result->image, 125, 8).v[3], ==, 0);
    }
}

/* The photograph has more peaks than there are candidates, and more segments than their room. */
static void test_same_on_every_back_end(Device *device)
{
    static const char *const steps[] = {
        "hough max-lines=128 min-votes=10", "hough votes=weighted sigma=0.8 space=linear",
        "hough show=segments min-votes=5 min-length=1 max-gap=0 max-lines=128",
        "hough detect=given votes=weighted rho-step=0.05 angle-step=2", "canny hough detect=given"};
    g_autoptr(WpImage) page = page_new(1250, 900, 3);
    add_grain(page, 25, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(WpResult) plain = run_plainly(steps[i], (WpInput){.image = page});
        const GArray *wanted = last_found(plain)->list;
        g_assert_cmpuint(count_lines(wanted), >, 0);
        for (int run = 0; run < (g_str_equal(device->kind, "cuda") ? 5 : 1); run++) {
            g_autoptr(WpResult) result = run_input(device, steps[i], (WpInput){.image = page});
            const GArray *list = last_found(result)->list;
            g_assert_cmpmem(list->data, list->len * sizeof(double), wanted->data,
                            wanted->len * sizeof(double));
            g_assert_cmpfloat(last_found(result)->numbers[0], ==, last_found(plain)->numbers[0]);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("upright-line-comes-once", test_upright_line_comes_once);
    add_test_on_each_device("angle-window", test_angle_window);
    add_test_on_each_device("lines-across-corners", test_lines_across_corners);
    add_test_on_each_device("tied-peaks", test_tied_peaks);
    add_test_on_each_device("lines-in-noise", test_lines_in_noise);
    add_test_on_each_device("wide-image", test_wide_image);
    add_test_on_each_device("strokes-and-steps", test_strokes_and_steps);
    add_test_on_each_device("close-lines-stay-apart", test_close_lines_stay_apart);
    add_test_on_each_device("nothing-to-find", test_nothing_to_find);
    add_test_on_each_device("weighted-votes", test_weighted_votes);
    add_test_on_each_device("other-steps", test_other_steps);
    add_test_on_each_device("selection-limits-search", test_selection_limits_search);
    add_test_on_each_device("same-on-every-back-end", test_same_on_every_back_end);
    return g_test_run();
}
