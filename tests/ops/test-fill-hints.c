/* Flats from strokes of colour. */
#include "tests/support/drawings.h"
#include "tests/support/mazes.h"

#define RED 0xff0000ff
#define BLUE 0x0000ffff

static const Color white = {{1, 1, 1, 1}}, black = {{0, 0, 0, 1}}, clear = {{0}};
static const Color red = {{1, 0, 0, 1}}, blue = {{0, 0, 1, 1}};

/* Two rooms, with a wall on x = 150 to 157 whose door has this width. A closed cupboard stands in
 * the left one. */
static WpImage *rooms(int door, Color paper)
{
    WpImage *image = image_filled(400, 200, srgb8(4), paper);
    image_fill_box(image, 150, 0, 8, 200, black);
    image_fill_box(image, 150, 100 - door / 2, 8, door, paper);
    image_fill_box(image, 10, 10, 30, 30, black);
    image_fill_box(image, 13, 13, 24, 24, paper);
    return image;
}

static WpImage *two_dabs(void)
{
    WpImage *strokes = image_filled(400, 200, srgb8(4), clear);
    image_fill_box(strokes, 70, 100, 9, 9, red);
    image_fill_box(strokes, 300, 70, 9, 9, blue);
    return strokes;
}

/* Within `slack` of the wall's middle, either colour will do. */
static void assert_halves(const WpImage *sheet, guint32 left, guint32 right, int slack)
{
    for (int y = 0; y < 200; y++) {
        for (int x = 0; x < 400; x++) {
            guint32 color = rgba_at(sheet, x, y);
            if (x < 154 - slack || x >= 154 + slack)
                g_assert_cmphex(color, ==, x < 154 ? left : right);
            else
                g_assert_true(color == left || color == right);
        }
    }
}

static void test_colours_meet_at_the_narrowest(Device *device)
{
    put_layer("strokes", two_dabs(), 0, 0);
    for (int i = 0; i < 6; i++) {
        g_autoptr(WpImage) image = rooms(i / 2 * 40, i % 2 ? clear : white);
        g_autoptr(WpResult) result =
            run_input(device, "fill hints=layer:strokes", (WpInput){.image = image});
        assert_halves(result->image, RED, BLUE, i < 2 ? 1 : 5);
        g_assert_cmpfloat(result->findings->numbers[0], ==, 400 * 200);
    }
}

static void test_clear_and_offsets(Device *device)
{
    g_autoptr(WpImage) image = rooms(0, white), dabs = two_dabs();
    put_layer("strokes", wp_image_crop(dabs, (WpRect){60, 65, 260, 50}, NULL), 1060, 35);
    g_autoptr(WpResult) result = run_input(device, "fill hints=layer:strokes clear=#0000ff",
                                           (WpInput){.image = image, .offset = {1000, -30}});
    assert_halves(result->image, RED, 0, 1);
}

static void test_a_spill_is_passed_over(Device *device)
{
    g_autoptr(WpImage) image = rooms(0, white);
    WpImage *strokes = image_filled(400, 200, srgb8(4), clear);
    image_fill_box(strokes, 20, 95, 185, 10, red);
    image_fill_box(strokes, 385, 20, 5, 160,
                   blue); /* which is nearer to a wall than the spill is */
    put_layer("strokes", strokes, 0, 0);
    g_autoptr(WpImage) sheet = run_steps(device, "fill hints=layer:strokes", image);
    assert_halves(sheet, RED, BLUE, 4);

    strokes = image_filled(400, 200, srgb8(4), clear);
    image_fill_box(strokes, 20, 95, 185, 10, red);
    put_layer("strokes", strokes, 0, 0);
    g_autoptr(WpImage) alone = run_steps(device, "fill hints=layer:strokes", image);
    assert_halves(alone, RED, RED, 0);
}

/* As a program that stores premultiplied bytes would lay it. */
static void dab_softly(WpImage *strokes, int middle_x, int radius, Color color)
{
    for (int at = 0; at < 400 * 200; at++) {
        int x = at % 400, y = at / 400;
        double share = color.v[3] * CLAMP(1.4 - 1.4 * hypot(x - middle_x, y - 100) / radius, 0, 1);
        Color old = sample_get(strokes, x, y),
              mixed = {{0, 0, 0, round(255 * (share + old.v[3] * (1 - share))) / 255}};
        for (int c = 0; c < 3 && mixed.v[3] > 0; c++)
            mixed.v[c] = round(255 * (color.v[c] * share + old.v[c] * old.v[3] * (1 - share))) /
                         255 / mixed.v[3];
        sample_set(strokes, x, y, mixed);
    }
}

static void test_soft_brushes_make_no_colours(Device *device)
{
    g_autoptr(WpImage) image = rooms(30, white);
    WpImage *strokes = image_filled(400, 200, srgb8(4), clear);
    dab_softly(strokes, 85, 95, (Color){{0.8, 0.4, 0.2, 1}});
    dab_softly(strokes, 225, 95, (Color){{0.2, 0.6, 1, 1}});
    put_layer("strokes", strokes, 0, 0);
    g_autoptr(WpImage) sheet = run_steps(device, "fill hints=layer:strokes", image);
    assert_halves(sheet, 0xcc6633ff, 0x3399ffff, 5);

    strokes = image_filled(400, 200, format_of(WP_U16, WP_PERCEPTUAL, 4), clear);
    image_fill_box(strokes, 70, 100, 30, 1, (Color){{1, 0, 0, 0.3}});
    image_fill_box(strokes, 300, 100, 1, 1, (Color){{250 / 255.0, 0, 0, 1}});
    put_layer("strokes", strokes, 0, 0);
    g_autoptr(WpImage) faint = run_steps(device, "fill hints=layer:strokes", image);
    assert_halves(faint, RED, 0xfa0000ff, 5);
}

/* A point on each box, the board and the paper; and on the turkey's tail, wing, breast and ground.
 */
static void test_real_drawings(Device *device)
{
    static const struct {
        const char *name;
        WpPoint painted[6], strokes[6];
    } cases[] = {{"boxes",
                  {{100, 170}, {180, 70}, {300, 190}, {390, 110}, {150, 225}, {60, 60}},
                  {{130, 130}, {240, 90}, {280, 180}, {365, 130}, {300, 258}, {3, 3}}},
                 {"dinde",
                  {{70, 200}, {240, 330}, {370, 260}, {420, 60}},
                  {{90, 200}, {185, 260}, {390, 200}, {10, 200}}}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = g_strdup_printf("hints/%s.png", cases[i].name),
                        *path = find_real_file(name);
        if (!path)
            return;
        g_autofree char *other = g_strdup_printf("%.*s_brushes.png", (int)strlen(path) - 4, path);
        g_autoptr(WpImage) image = read_png(path), strokes = read_png(other);
        put_layer("strokes", read_png(other), 0, 0);
        g_autoptr(WpResult) result =
            run_input(device, "fill hints=layer:strokes", (WpInput){.image = image});
        g_assert_cmpfloat(result->findings->numbers[0], ==, image->width * image->height);
        for (int k = 0; k < 6 && cases[i].painted[k].x; k++)
            g_assert_cmphex(rgba_at(result->image, cases[i].painted[k].x, cases[i].painted[k].y),
                            ==, rgba_at(strokes, cases[i].strokes[k].x, cases[i].strokes[k].y));
    }
}

static void test_errors(void)
{
    g_autoptr(WpImage) image = rooms(0, white);
    put_layer("blank", image_filled(9, 9, srgb8(4), clear), 0, 0);
    assert_steps_fail("fill hints=layer:blank", image, "hints=layer:blank: it has no strokes*");
    assert_steps_fail("fill hints=selection", image, "*must be layer:NAME");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("narrowest", test_colours_meet_at_the_narrowest);
    add_test_on_each_device("clear-and-offsets", test_clear_and_offsets);
    add_test_on_each_device("spill", test_a_spill_is_passed_over);
    add_test_on_each_device("soft-brushes", test_soft_brushes_make_no_colours);
    add_test_on_each_device("real-drawings", test_real_drawings);
    g_test_add_func("/fill-hints/errors", test_errors);
    return g_test_run();
}
