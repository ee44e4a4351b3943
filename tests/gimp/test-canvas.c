/* The GEGL operations in Tools ▸ GEGL Operation, on GIMP's own canvas. */
#include "driver.h"

enum { WIDTH = 400, HEIGHT = 300, WALL = 320, POLL_MICROSECONDS = 100000, MAX_POLLS = 600 };

static const guint8 green[] = {0, 255, 0}, black[] = {0, 0, 0};

static bool screen_shows(WpPoint at, const guint8 *color)
{
    g_autoptr(WpImage) pixel = screenshot((WpRect){at.x, at.y, 1, 1});
    return memcmp(pixel->pixels, color, 3) == 0;
}

static void await_color(WpPoint at, const guint8 *color)
{
    for (int polls = 0; !screen_shows(at, color); polls++) {
        g_assert_cmpint(polls, <, MAX_POLLS);
        g_usleep(POLL_MICROSECONDS);
    }
}

/* On the screen, by the green to the left of the wall. */
static WpPoint find_foot_of_wall(void)
{
    for (int polls = 0; polls < MAX_POLLS; polls++) {
        g_autoptr(WpImage) screen =
            screenshot((WpRect){0, 0, gdk_screen_width(), gdk_screen_height()});
        for (int y = screen->height - 1; y >= 0; y--) {
            for (int x = 0, run = 0; x < screen->width; x++) {
                if (memcmp(wp_image_at(screen, x, y), green, 3) == 0)
                    run++;
                else if (run > WIDTH / 2)
                    return (WpPoint){x, y};
            }
        }
        g_usleep(POLL_MICROSECONDS);
    }
    g_error("The image did not appear");
}

/* in-gimp.sh has bound the tool to F9. Its dialog opens at the pointer, and Warpaint's titles come
 * last in its list. */
static void open_operation(int from_the_end)
{
    focus_window("Untitled");
    xdotool("mousemove 210 300 key F9");
    focus_window("GEGL Operation");
    xdotool("key space sleep 0.5 key End key --repeat %d Up key Return sleep 1", from_the_end);
}

static int count_titles_after(const char *label)
{
    int count = strcmp("Recipe", label) > 0;
    for (const WpOp *const *op = wp_ops; *op; op++)
        count += (*op)->role != WP_ROLE_FLATTENS && strcmp((*op)->label, label) > 0;
    return count;
}

static void test_click_fills(void)
{
    enum { TABS_TO_PICKER = 4 };
    g_autoptr(WpImage) paper = image_filled(WIDTH, HEIGHT, srgb8(3), (Color){{0, 1, 0, 1}});
    image_fill_box(paper, WALL, 0, 2, HEIGHT, (Color){{1, 0, 0, 1}});
    gint32 layer = new_image_with(paper), image = gimp_item_get_image(layer);
    gimp_display_new(image);
    gimp_image_clean_all(image);
    WpPoint foot = find_foot_of_wall();
    WpPoint left = {foot.x - 30, foot.y - 30}, right = {foot.x + 30, foot.y - 30};

    open_operation(count_titles_after("Bucket Fill"));
    xdotool("key --repeat %d Tab key space sleep 0.3", TABS_TO_PICKER);
    xdotool("mousemove %d %d click 1", left.x, left.y - 100);
    await_color(left, black);
    g_assert_true(screen_shows(right, green));
    xdotool("mousemove %d %d click 1", right.x, right.y - 100);
    await_color(right, black);
    await_color(left, green);
    g_assert_false(gimp_image_is_dirty(image));

    focus_window("GEGL Operation");
    xdotool("key alt+o");
    /* GIMP answers calls while it is still applying the filter. */
    for (int polls = 0; !gimp_image_is_dirty(image) && polls < MAX_POLLS; polls++)
        g_usleep(POLL_MICROSECONDS);
    g_usleep(G_USEC_PER_SEC);
    image_fill_box(paper, WALL + 2, 0, WIDTH - WALL - 2, HEIGHT, (Color){{0, 0, 0, 1}});
    assert_pixels(layer, paper);
}

void add_canvas_tests(void)
{
    g_test_add_func("/gimp/canvas-click-fills", test_click_fills);
}
