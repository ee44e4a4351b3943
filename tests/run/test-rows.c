/* A run whose input is still coming, and whose result is taken as it comes. */
#include "tests/support/devices.h"

enum { WIDTH = 700, HEIGHT = 1600, SIDE = 128 };

typedef struct {
    Device *device;
    const char *steps;
    WpInput input;
} Work;

static void *run_flowing(void *data)
{
    const Work *work = data;
    wp_result_free(run_input(work->device, work->steps, work->input));
    wp_row_stream_end(work->input.stream);
    return NULL;
}

static void take_rows(const WpRowStream *stream, int top, WpImage *taken)
{
    size_t bytes = wp_format_bytes(taken->format);
    for (int y = top; y < MIN(top + SIDE, HEIGHT); y++) {
        for (int x = 0; x < WIDTH; x++) {
            const guint8 *color = wp_row_stream_tile_color(stream, x / SIDE, y / SIDE);
            memcpy(wp_image_at(taken, x, y), color ? color : wp_image_at(stream->result, x, y),
                   bytes);
        }
    }
}

/* A row that is used before it has come, or taken before it is whole, spoils the result. Returns
 * how many tiles have one colour. */
static int check_flow(Device *device, const char *steps, const WpImage *image, int tile_side)
{
    g_autoptr(WpImage) wanted = run_steps(device, steps, image);
    g_autoptr(WpImage) coming = image_noise(WIDTH, HEIGHT, image->format, 99);
    g_autoptr(WpImage) taken = wp_image_new(WIDTH, HEIGHT, wanted->format, NULL);
    WpRowStream *stream =
        wp_row_stream_new(image_noise(WIDTH, HEIGHT, wanted->format, 98), tile_side);
    Work work = {device, steps, {.image = coming, .stream = stream}};
    GThread *thread = g_thread_new("run", run_flowing, &work);
    for (int y = 0; y < HEIGHT; y += SIDE) {
        g_usleep(1000);
        memcpy(wp_image_at(coming, 0, y), wp_image_at(image, 0, y),
               (size_t)MIN(SIDE, HEIGHT - y) * WIDTH * wp_format_bytes(image->format));
        g_assert_true(wp_row_stream_arrive(stream, y + SIDE) || y + SIDE >= HEIGHT);
    }
    for (int y = 0; y < HEIGHT; y += SIDE) {
        g_assert_true(wp_row_stream_await_result(stream, MIN(y + SIDE, HEIGHT)));
        take_rows(stream, y, taken);
    }
    g_thread_join(thread);
    g_assert_false(stream->is_redone);
    assert_same_pixels(taken, wanted);

    int even = 0, columns = wp_divide_up(WIDTH, SIDE);
    for (int i = 0; i < columns * wp_divide_up(HEIGHT, SIDE); i++)
        even += wp_row_stream_tile_color(stream, i % columns, i / columns) != NULL;
    wp_row_stream_free(stream);
    return even;
}

static void test_filters_keep_step(Device *device)
{
    static const char *const recipes[] = {
        "blur sigma=2 edge=wrap",
        "blur sigma=20",
        "box-blur radius=30",
        "sobel channels=gray",
        "convolve kernel=disc:4 method=direct",
        "convolve kernel=disc:9 method=fft edge=mirror",
        "convolve kernel=emboss blur",
        "canny",
    };
    g_autoptr(WpImage) image = image_noise(WIDTH, HEIGHT, srgb8(4), 1);
    for (size_t i = 0; i < G_N_ELEMENTS(recipes); i++)
        check_flow(device, recipes[i], image, 0);
}

/* One pixel spoils each of three tiles: a tile's first, its last, and the image's last. */
static void test_survey(Device *device)
{
    static const WpPoint specks[] = {
        {SIDE, SIDE}, {3 * SIDE - 1, 2 * SIDE - 1}, {WIDTH - 1, HEIGHT - 1}};
    for (WpComponent type = WP_U8; type <= WP_DOUBLE; type++) {
        g_autoptr(WpImage) image = image_filled(
            WIDTH, HEIGHT, format_of(type, WP_LINEAR, type % 2 ? 3 : 1), (Color){{1, 1, 1, 1}});
        for (size_t i = 0; i < G_N_ELEMENTS(specks); i++)
            sample_set(image, specks[i].x, specks[i].y, (Color){{0, 0, 0, 1}});
        g_assert_cmpint(check_flow(device, "fill x=0 y=0 color=#3070ff", image, SIDE), ==,
                        6 * 13 - 3);
        g_assert_cmpint(check_flow(device, "fill x=0 y=0 target=selection", image, SIDE), ==,
                        6 * 13 - 3);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    add_test_on_each_device("filters-keep-step", test_filters_keep_step);
    add_test_on_each_device("survey", test_survey);
    return g_test_run();
}
