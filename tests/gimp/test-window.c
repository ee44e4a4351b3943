/* What needs GIMP's window: the PDB cannot undo, and headless GIMP ignores progress. */
#include <signal.h>

#include "fixtures.h"
#include "processes.h"

enum { POLL_MICROSECONDS = 50000, MAX_POLLS = 400 };

static void press_undo(void)
{
    int status = 0;
    g_spawn_command_line_sync(
        "xdotool search --sync --onlyvisible --name Untitled windowfocus --sync "
        "mousemove --window %1 200 200 key ctrl+z",
        NULL, NULL, &status, NULL);
    g_assert_true(g_spawn_check_wait_status(status, NULL));
}

/* GIMP counts the steps since an image was clean, so it is clean again only after undoing all. */
static void assert_one_step(gint32 drawable, const char *recipe)
{
    gint32 image = gimp_item_get_image(drawable);
    gimp_image_clean_all(image);
    run_recipe(drawable, recipe);
    g_assert_true(gimp_image_is_dirty(image));

    press_undo();
    for (int i = 0; i < MAX_POLLS && gimp_image_is_dirty(image); i++)
        g_usleep(POLL_MICROSECONDS);
    g_assert_false(gimp_image_is_dirty(image));
}

static void test_a_call_is_one_step(void)
{
    g_autoptr(WpImage) pixels = image_noise(40, 30, srgb8(4), 1);
    gint32 image = new_image(100, 100, pixels->format), group = add_group(image, 0);
    gint32 layer = add_layer(image, group, pixels, -7, 13);
    add_layer(image, 0, pixels, 0, 0);
    gimp_layer_add_mask(layer, gimp_layer_create_mask(layer, GIMP_ADD_MASK_ALPHA));
    gimp_image_select_rectangle(image, GIMP_CHANNEL_OP_REPLACE, 0, 20, 15, 60);
    gint32 display = gimp_display_new(image);

    assert_one_step(layer, "blur");
    g_assert_true(gimp_item_get_visible(layer));
    g_assert_cmpint(gimp_image_get_item_position(image, layer), ==, 0);

    assert_one_step(layer, "blur source=layers target=replace");
    assert_pixels(layer, pixels);
    assert_one_step(layer, "convolve kernel=disc:3 source=layers stars");
    assert_one_step(layer, "fill x=1 y=1 threshold=90 target=selection");
    assert_one_step(layer, "hough detect=given min-votes=1 source=layers target=path");
    assert_one_step(layer, "blur source=merged");
    g_assert_cmpint(count_layers(image), ==, 2);

    layer = gimp_image_flatten(image);
    gimp_image_convert_indexed(image, GIMP_CONVERT_DITHER_NONE, GIMP_CONVERT_PALETTE_WEB, 0, FALSE,
                               FALSE, "");
    assert_one_step(layer, "sobel convert=yes");
    g_assert_cmpint(gimp_image_base_type(image), ==, GIMP_INDEXED);
    gimp_display_delete(display);
}

typedef struct {
    double interrupt_at, reached;
    void (*interrupt)(void);
    int updates;
} Watcher;

static void ignore_start(G_GNUC_UNUSED const char *message, G_GNUC_UNUSED gboolean cancellable,
                         G_GNUC_UNUSED void *data)
{
}

static void ignore_end(G_GNUC_UNUSED void *data)
{
}

static void ignore_text(G_GNUC_UNUSED const char *message, G_GNUC_UNUSED void *data)
{
}

/* This is all that GIMP's Cancel button does to a busy plug-in, and the PDB cannot press it. */
static void end_plug_in(void)
{
    pid_t process = find_plug_in();
    g_assert_cmpint(process, >, 1);
    g_assert_cmpint(kill(process, SIGKILL), ==, 0);
}

static void watch(double fraction, void *data)
{
    Watcher *watcher = data;
    g_assert_cmpfloat(fraction, >=, watcher->reached);
    bool due = watcher->reached < watcher->interrupt_at && fraction >= watcher->interrupt_at;
    watcher->reached = fraction;
    watcher->updates++;
    if (due)
        watcher->interrupt();
}

static GimpPDBStatusType run_watched(gint32 layer, const char *recipe, Watcher *watcher)
{
    GimpProgressVtable table = {
        .start = ignore_start, .end = ignore_end, .set_text = ignore_text, .set_value = watch};
    const char *callback = gimp_progress_install_vtable(&table, watcher);
    g_auto(Answer) answer = call_run(gimp_item_get_image(layer), layer, recipe);
    gimp_progress_uninstall(callback);
    return answer.status;
}

static void test_progress(void)
{
    Watcher watcher = {.interrupt_at = INFINITY};
    g_autoptr(WpImage) pixels = image_noise(600, 600, srgb8(4), 1);
    g_assert_cmpint(run_watched(new_image_with(pixels), "blur", &watcher), ==, GIMP_PDB_SUCCESS);
    g_assert_cmpfloat(watcher.reached, ==, 1);
    g_assert_cmpint(watcher.updates, >, 5);
}

static void test_cancel(void)
{
    static const char *const recipes[] = {"blur", "blur target=replace", "blur source=merged"};
    g_autoptr(WpImage) pixels = image_noise(600, 600, srgb8(4), 1);
    gint32 layer = new_image_with(pixels), image = gimp_item_get_image(layer);
    gimp_image_clean_all(image);
    gint32 first = next_item_id(image);
    for (int i = 0; i < 6; i++) {
        Watcher watcher = {.interrupt_at = i < 3 ? 0.1 : 0.8, .interrupt = end_plug_in};
        g_assert_cmpint(run_watched(layer, recipes[i % 3], &watcher), !=, GIMP_PDB_SUCCESS);
        g_assert_cmpint(count_layers(image), ==, 1);
        g_assert_false(gimp_image_is_dirty(image));
        assert_pixels(layer, pixels);
    }
    for (int i = 0; i < MAX_POLLS && count_items_since(image, first) > 0; i++)
        g_usleep(POLL_MICROSECONDS);
    g_assert_cmpint(count_items_since(image, first), ==, 0);
}

static gint32 layer_to_lock;

static void lock_layer(void)
{
    gimp_item_set_lock_content(layer_to_lock, TRUE);
}

static void test_locking_meanwhile_is_an_error(void)
{
    g_autoptr(WpImage) pixels = image_noise(600, 600, srgb8(4), 1);
    layer_to_lock = new_image_with(pixels);
    Watcher watcher = {.interrupt_at = 0.5, .interrupt = lock_layer};
    g_assert_cmpint(run_watched(layer_to_lock, "blur target=replace", &watcher), ==,
                    GIMP_PDB_CALLING_ERROR);
    assert_pixels(layer_to_lock, pixels);
}

void add_window_tests(void)
{
    g_test_add_func("/gimp/a-call-is-one-undo-step", test_a_call_is_one_step);
    g_test_add_func("/gimp/progress", test_progress);
    g_test_add_func("/gimp/cancel", test_cancel);
    g_test_add_func("/gimp/locking-meanwhile", test_locking_meanwhile_is_an_error);
}
