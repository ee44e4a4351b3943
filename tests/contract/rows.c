/* A run whose input is still coming, and whose result is taken as it comes. */
#include "core/image/row-stream.h"
#include "examples.h"

enum { SIDE = 128 };

typedef struct {
    Device *device;
    const char *steps;
    WpInput input;
    WpRowStream *stream;
} Work;

static void *run_streamed(void *data)
{
    const Work *work = data;
    wp_result_free(run_input(work->device, work->steps, work->input));
    wp_row_stream_end(work->stream);
    return NULL;
}

static void take_rows(const WpRowSink *sink, int top, WpImage *taken)
{
    size_t bytes = wp_format_bytes(taken->format);
    for (int y = top; y < MIN(top + SIDE, taken->height); y++) {
        for (int x = 0; x < taken->width; x++) {
            const guint8 *color = wp_uniform_tile_color(sink, x / SIDE, y / SIDE);
            memcpy(wp_image_at(taken, x, y), color ? color : wp_image_at(sink->image, x, y), bytes);
        }
    }
}

/* A row that is used before it has come, or taken before it is whole, spoils the result. Returns
 * how many tiles have one colour. */
static int check_stream(Device *device, const char *steps, const WpImage *image, int tile_side)
{
    int width = image->width, height = image->height;
    g_autoptr(WpImage) wanted = run_steps(device, steps, image);
    g_autoptr(WpImage) coming = image_filled(width, height, image->format, (Color){{0.7, 0, 0, 1}});
    g_autoptr(WpImage) taken = wp_image_new(width, height, wanted->format, NULL);
    WpRowStream *stream = wp_row_stream_new(
        image_filled(width, height, wanted->format, (Color){{0.6, 0, 0, 1}}), tile_side);
    Work work = {
        device, steps, {.image = coming, .source = stream->source, .sink = stream->sink}, stream};
    GThread *thread = g_thread_new("run", run_streamed, &work);
    for (int y = 0; y < height; y += SIDE) {
        g_usleep(1000);
        memcpy(wp_image_at(coming, 0, y), wp_image_at(image, 0, y),
               (size_t)MIN(SIDE, height - y) * width * wp_format_bytes(image->format));
        g_assert_true(wp_row_stream_arrive(stream, y + SIDE) || y + SIDE >= height);
    }
    for (int y = 0; y < height; y += SIDE) {
        g_assert_true(wp_row_stream_await_result(stream, MIN(y + SIDE, height)));
        take_rows(&stream->sink, y, taken);
    }
    g_thread_join(thread);
    g_assert_false(stream->is_redone);
    assert_same_pixels(taken, wanted);

    int uniform = 0, columns = wp_divide_up(width, SIDE);
    for (int i = 0; i < columns * wp_divide_up(height, SIDE); i++)
        uniform += wp_uniform_tile_color(&stream->sink, i % columns, i / columns) != NULL;
    wp_row_stream_free(stream);
    return uniform;
}

static bool makes_pixels(Example example)
{
    g_autoptr(WpRecipe) recipe = wp_recipe_parse(example.steps, NULL);
    return wp_recipe_makes_pixels(recipe);
}

static void check_streamed(Device *device, Example example)
{
    if (makes_pixels(example))
        check_stream(device, example.steps, example.image, 0);
}

static void test_streamed_agrees(Device *device)
{
    check_examples(device, check_streamed, (Sizing){140000, false});
    g_autoptr(WpImage) bands = image_noise(700, 1600, srgb8(4), 1); /* more than one of them */
    check_stream(device, "convolve kernel=emboss blur", bands, 0);
}

static size_t bytes_of(const WpImage *image, WpRows rows)
{
    return wp_image_bytes(image) / image->height * rows.count;
}

static int fetch_copy(void *image, WpRows rows)
{
    memcpy(rows.pixels, wp_image_at(image, 0, rows.first), bytes_of(image, rows));
    return rows.first + rows.count;
}

void store_copy(void *image, WpRows rows)
{
    memcpy(wp_image_at(image, 0, rows.first), rows.pixels, bytes_of(image, rows));
}

static void check_copied(Device *device, Example example)
{
    if (!makes_pixels(example))
        return;
    const WpImage *image = example.image;
    g_autoptr(WpImage) wanted = run_steps(device, example.steps, image);
    g_autoptr(WpImage) room = image_noise(image->width, image->height, image->format, 9);
    g_autoptr(WpImage) taken = image_noise(image->width, image->height, wanted->format, 8);
    WpInput input = {room, .source = {fetch_copy, (void *)image, SIDE},
                     .sink = {store_copy, taken, .tile_height = SIDE}};
    g_autoptr(WpResult) result = run_input(device, example.steps, input);
    g_assert_null(result->image);
    assert_same_pixels(taken, wanted);
}

static void test_copied_agrees(Device *device)
{
    check_examples(device, check_copied, (Sizing){6000, false});
}

/* One pixel spoils each of three tiles: a tile's first, its last, and the image's last. */
static void test_uniform_tiles(Device *device)
{
    enum { WIDTH = 700, HEIGHT = 400 };
    static const WpPoint specks[] = {
        {SIDE, SIDE}, {3 * SIDE - 1, 2 * SIDE - 1}, {WIDTH - 1, HEIGHT - 1}};
    for (WpComponent type = WP_U8; type <= WP_DOUBLE; type++) {
        g_autoptr(WpImage) image = image_filled(
            WIDTH, HEIGHT, format_of(type, WP_LINEAR, type % 2 ? 3 : 1), (Color){{1, 1, 1, 1}});
        for (size_t i = 0; i < G_N_ELEMENTS(specks); i++)
            sample_set(image, specks[i].x, specks[i].y, (Color){{0, 0, 0, 1}});
        g_assert_cmpint(check_stream(device, "fill x=0 y=0 color=#3070ff", image, SIDE), ==,
                        6 * 4 - 3);
        g_assert_cmpint(check_stream(device, "fill x=0 y=0 target=selection", image, SIDE), ==,
                        6 * 4 - 3);
    }
}

void add_rows_tests(void)
{
    add_slow_test("streamed-agrees", test_streamed_agrees);
    add_test_on_deferring_mock("streamed-agrees", test_streamed_agrees);
    add_test_on_each_device("copied-agrees", test_copied_agrees);
    add_test_on_each_device("uniform-tiles", test_uniform_tiles);
}
