/* The fill for colourists: growing, closing gaps, flats, and reading only the tiles that matter. */
#include <glib/gstdio.h>

#include "core/ops/fill.h"
#include "tests/support/devices.h"
#include "tests/support/mazes.h"

static const Color white = {{1, 1, 1, 1}}, black = {{0, 0, 0, 1}};

static WpImage *paper(int width, int height, int channels)
{
    return image_filled(width, height, format_of(WP_U8, WP_PERCEPTUAL, channels), white);
}

static bool is_painted(const WpImage *sheet, int x, int y)
{
    return sample_get(sheet, x, y).v[3] > 0;
}

static void test_grow_leaves_no_rim(Device *device)
{
    g_autoptr(WpImage) ring = paper(100, 100, 4);
    for (int at = 0; at < 100 * 100; at++) {
        int x = at % 100, y = at / 100;
        double ink = CLAMP(3 - fabs(hypot(x - 50.3, y - 49.6) - 30), 0, 1);
        sample_set(ring, x, y, (Color){{0, 0, 0, ink}});
    }
    static const char *const recipes[] = {"fill x=50 y=50 grow=2 place=below",
                                          "fill x=50 y=50 grow=20"};
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++) {
        g_autoptr(WpImage) sheet = run_steps(device, recipes[i], ring);
        for (int at = 0; at < 100 * 100; at++) {
            int x = at % 100, y = at / 100;
            double radius = hypot(x - 50.3, y - 49.6), paint = sample_get(sheet, x, y).v[3];
            if (radius < 30)
                g_assert_true(paint == 1 || sample_get(ring, x, y).v[3] == 1);
            if (radius > (i ? 33 : 30))
                g_assert_cmpfloat(paint, ==, 0);
        }
    }
}

static void test_grow_is_round(Device *device)
{
    g_autoptr(WpImage) image = image_filled(300, 270, format_of(WP_U8, WP_LINEAR, 1), black);
    sample_set(image, 100, 140, white);
    for (int grow = 1; grow <= 120; grow = grow * 3 + (grow == 13)) {
        g_autofree char *steps = g_strdup_printf("fill x=100 y=140 grow=%d", grow);
        g_autoptr(WpImage) sheet = run_steps(device, steps, image);
        for (int y = 0; y < 270; y++)
            for (int x = 0; x < 300; x++)
                g_assert_cmpint(is_painted(sheet, x, y), ==,
                                (x - 100) * (x - 100) + (y - 140) * (y - 140) <= grow * grow);
    }
}

/* A box from (20, 20) to (119, 99), with a gap in its top, and a slanted wall that makes the corner
 * at its bottom left long and thin. */
static WpImage *leaky_box(int gap)
{
    WpImage *image = paper(140, 120, 1);
    image_fill_box(image, 20, 20, 100, 80, black);
    image_fill_box(image, 21, 21, 98, 78, white);
    image_fill_box(image, 60, 20, gap, 1, white);
    for (int x = 20; x < 100; x++)
        image_fill_box(image, x, 98 - (x - 20) / 8, 1, 1, black);
    return image;
}

static void test_gaps_close_and_corners_fill(Device *device)
{
    g_autoptr(WpImage) closed = leaky_box(0);
    g_autoptr(WpImage) inside = reference_flood(closed, 60, 60, false);
    for (int gap = 1; gap <= 9; gap++) {
        g_autoptr(WpImage) image = leaky_box(gap);
        /* From the middle, from beside a line, and from deep in the thin corner. */
        static const char *const seeds[] = {"60,60", "21,21", "30,98"};
        g_autofree char *steps =
            g_strdup_printf("fill seeds=%s close-gaps=%d", seeds[gap % 3], gap);
        g_autoptr(WpImage) sheet = run_steps(device, steps, image);
        for (int y = 0; y < 120; y++)
            for (int x = 0; x < 140; x++)
                if (y != 20 || x < 60 || x >= 60 + gap)
                    g_assert_cmpint(is_painted(sheet, x, y), ==, sample_get(inside, x, y).v[0] > 0);

        g_autoptr(WpImage) wider = leaky_box(gap + 3);
        g_autoptr(WpImage) leaked = run_steps(device, steps, wider);
        g_assert_true(is_painted(leaked, 0, 0));
    }
}

static void test_gaps_at_every_angle(Device *device)
{
    for (int degrees = 0; degrees < 360; degrees += 13) {
        g_autoptr(WpImage) image = paper(121, 121, 1);
        double gap_x = 60 + 35 * cos(degrees * G_PI / 180),
               gap_y = 60 + 35 * sin(degrees * G_PI / 180);
        for (int y = 0; y < 121; y++)
            for (int x = 0; x < 121; x++)
                if (fabs(hypot(x - 60, y - 60) - 35) < 1 && hypot(x - gap_x, y - gap_y) > 4)
                    sample_set(image, x, y, black);
        g_autoptr(WpImage) sheet =
            run_steps(device,
                      degrees % 2 ? "fill x=60 y=60 close-gaps=9"
                                  : "fill x=60 y=60 close-gaps=9 diagonal=yes",
                      image);
        for (int y = 0; y < 121; y++)
            for (int x = 0; x < 121; x++)
                if (fabs(hypot(x - 60, y - 60) - 35) > (hypot(x - gap_x, y - gap_y) < 8 ? 3 : 1))
                    g_assert_cmpint(is_painted(sheet, x, y), ==, hypot(x - 60, y - 60) < 35);
    }
}

static guint32 color_at(const WpImage *sheet, int x, int y)
{
    return *(const guint32 *)wp_image_at(sheet, x, y);
}

/* Cells of 19×19 between lines, each of which has a gap of 3 if `leaky`. */
static WpImage *grid(bool leaky)
{
    WpImage *image = paper(1000, 600, 3);
    for (int y = 0; y < 600; y++)
        for (int x = 0; x < 1000; x++)
            if ((x % 20 == 0 && (!leaky || abs(y % 20 - 9) > 1)) || y % 20 == 0)
                sample_set(image, x, y, black);
    return image;
}

static void test_every_region_gets_its_own_colour(Device *device)
{
    for (int leaky = 0; leaky < 2; leaky++) {
        g_autoptr(WpImage) image = grid(leaky);
        const char *steps =
            leaky ? "fill regions=all close-gaps=3 grow=2" : "fill regions=all x=-1 y=-1";
        g_autoptr(WpResult) result = run_input(device, steps, (WpInput){.image = image});
        g_assert_cmpfloat(result->findings->numbers[0], ==, leaky ? 1000 * 600 : 1500 * 19 * 19);
        g_assert_cmpfloat(result->findings->numbers[1], ==, 1500);

        g_autoptr(GHashTable) colors = g_hash_table_new(NULL, NULL);
        for (int y = 0; y < 600; y++) {
            for (int x = 0; x < 1000; x++) {
                guint32 color = color_at(result->image, x, y);
                if (x % 20 == 0 || y % 20 == 0) {
                    g_assert_cmpint(is_painted(result->image, x, y), ==, leaky);
                    continue;
                }
                g_assert_cmphex(color, ==,
                                color_at(result->image, x - x % 20 + 10, y - y % 20 + 10));
                g_hash_table_add(colors, GUINT_TO_POINTER(color));
            }
        }
        g_assert_cmpuint(g_hash_table_size(colors), ==, 1500);
    }
}

static void test_flats_are_the_same_everywhere(Device *device)
{
    g_autoptr(WpImage) noise = paper(900, 700, 3);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 9000; i++)
        image_fill_box(noise, g_rand_int_range(random, 0, 880), g_rand_int_range(random, 0, 680),
                       i % 2 ? 20 : 1, i % 2 ? 1 : 20, black);
    g_autoptr(WpDevices) devices = wp_devices_new("/nonexistent");
    const char *steps = "fill regions=all close-gaps=5 grow=1 diagonal=yes";
    g_autoptr(WpImage) wanted = run_steps(&(Device){devices, "cpu", "CPU"}, steps, noise);
    g_assert_true(is_painted(wanted, 899, 699));
    for (int run = 0; run < 5; run++) {
        g_autoptr(WpImage) sheet = run_steps(device, steps, noise);
        assert_same_pixels(sheet, wanted);
    }
}

static void test_real_outlines(Device *device)
{
    static const struct {
        int x, y, gap;
    } layers[] = {{300, 250, 16}, {220, 320, 16}, {450, 350, 16}, {350, 300, 8}, {600, 300, 20}};
    g_autofree char *archive = find_real_file("lineart/fill_outlines.ora");
    if (!archive)
        return;
    for (int i = 0; i < (int)G_N_ELEMENTS(layers); i++) {
        g_autofree char *path = NULL;
        g_close(g_file_open_tmp(NULL, &path, NULL), NULL);
        g_autofree char *member = g_strdup_printf("data/layer-01-%02d.png", i);
        char *script = "import sys, zipfile; a = sys.argv; "
                       "open(a[3], 'wb').write(zipfile.ZipFile(a[1]).read(a[2]))";
        char *unzip[] = {"python3", "-c", script, archive, member, path, NULL};
        g_assert_true(g_spawn_sync(NULL, unzip, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                                   NULL, NULL));
        g_autoptr(WpImage) image = read_png(path);
        g_remove(path);

        for (int gap = 0; gap <= layers[i].gap; gap += layers[i].gap) {
            g_autofree char *steps =
                g_strdup_printf("fill x=%d y=%d close-gaps=%d", layers[i].x, layers[i].y, gap);
            g_autoptr(WpResult) result = run_input(device, steps, (WpInput){.image = image});
            int corners = 0;
            for (int c = 0; c < 4; c++)
                corners += is_painted(result->image, c % 2 * (image->width - 1),
                                      c / 2 * (image->height - 1));
            g_assert_cmpint(corners > 0, ==, gap == 0);
            g_assert_cmpfloat(result->findings->numbers[0], >, 0.2 * image->width * image->height);
        }
    }
}

typedef struct {
    const WpImage *image;
    int reads;
} Tiled;

static WpImage *read_tile(WpRect tile, void *data, GError **error)
{
    Tiled *tiled = data;
    tiled->reads++;
    return wp_image_crop(tiled->image, tile, error);
}

/* `reads` is 0 where the scout should give up. */
static void check_scout(Device *device, const WpImage *image, const char *steps, int reads)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(steps, NULL);
    g_assert_true(wp_fill_has_bounds(recipe));
    Tiled tiled = {image, 0};
    WpRect area;
    g_autoptr(WpImage) part = wp_fill_read_bounds(
        recipe, (WpTileSource){image->width, image->height, 128, read_tile, &tiled}, &area, NULL);
    g_assert_cmpint(part != NULL, ==, reads > 0);
    g_assert_cmpint(tiled.reads, ==, reads ? reads : 16 * 16 / 32 + 1);
    if (!part)
        return;

    g_autoptr(WpResult) result =
        run_input(device, steps, (WpInput){.image = part, .origin = {area.x, area.y}});
    g_autoptr(WpImage) wanted = run_steps(device, steps, image);
    g_autoptr(WpImage) got =
        image_filled(image->width, image->height, wanted->format, (Color){{0}});
    wp_image_paste(got, result->image, area.x, area.y);
    assert_same_pixels(got, wanted);
}

static void test_scout_reads_what_the_fill_reaches(Device *device)
{
    g_autoptr(WpImage) image = paper(2000, 2000, 1);
    image_fill_box(image, 300, 300, 50, 83, black);
    image_fill_box(image, 1900, 1990, 100, 10, (Color){{0.5}});
    for (int i = 0; i < 500;
         i++) /* a thin stroke, whose bounds hold many more tiles than it meets */
        image_fill_box(image, 700 + i, 650 + i, 3, 1, black);
    check_scout(device, image, "fill x=310 y=310", 1);
    check_scout(device, image, "fill x=310 y=310 feather=9", 1);
    check_scout(device, image, "fill x=310 y=310 close-gaps=4", 9);
    check_scout(device, image, "fill x=310 y=310 grow=5", 9);
    check_scout(device, image, "fill seeds=310,310;1999,1999;320,320", 3);
    check_scout(device, image, "fill x=700 y=650", 8);
    for (int i = 0; i < 300; i++) /* it passes from tile to tile by a corner */
        sample_set(image, 1500 - i, 163 + i, black);
    check_scout(device, image, "fill x=1500 y=163 diagonal=yes", 7);
    check_scout(device, image, "fill x=0 y=0", 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("grow-leaves-no-rim", test_grow_leaves_no_rim);
    add_test_on_each_device("grow-is-round", test_grow_is_round);
    add_test_on_each_device("gaps-and-corners", test_gaps_close_and_corners_fill);
    add_test_on_each_device("gaps-at-every-angle", test_gaps_at_every_angle);
    add_test_on_each_device("flats", test_every_region_gets_its_own_colour);
    add_test_on_each_device("flats-repeat", test_flats_are_the_same_everywhere);
    add_test_on_each_device("real-outlines", test_real_outlines);
    add_test_on_each_device("scout", test_scout_reads_what_the_fill_reaches);
    return g_test_run();
}
