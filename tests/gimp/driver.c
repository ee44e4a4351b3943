#include "driver.h"

#include <glib/gstdio.h>
#include <stdio.h>

enum { POLL_MICROSECONDS = 5000, PATIENCE_SECONDS = 60, QUIET_MICROSECONDS = 150000 };

typedef struct {
    char *name;
    GimpRunMode mode;
    gint32 image, drawable;
    Answer answer;
} Call;

static Call call;
static GThread *caller;
static FILE *log_file;
static Paint paint;
static char status[2048];
static GHashTable *mnemonics;
static int paints, statuses;
static gint has_returned;

static void *make_call(G_GNUC_UNUSED void *unused)
{
    GimpParam arguments[] = {{GIMP_PDB_INT32, {.d_int32 = call.mode}},
                             {GIMP_PDB_IMAGE, {.d_image = call.image}},
                             {GIMP_PDB_DRAWABLE, {.d_drawable = call.drawable}}};
    g_autofree char *procedure = g_strconcat("plug-in-warpaint-", call.name, NULL);
    int count = 0;
    GimpParam *values =
        gimp_run_procedure2(procedure, &count, call.drawable < 0 ? 1 : 3, arguments);
    call.answer = answer_of(values, count);
    g_atomic_int_set(&has_returned, TRUE);
    return NULL;
}

static void read_paint(const char *text)
{
    g_auto(GStrv) words = g_strsplit(text, " ", -1);
    int *numbers[] = {&paint.area.x, &paint.area.y, &paint.area.width, &paint.area.height};
    g_strlcpy(paint.what, words[1], sizeof paint.what);
    paint.microseconds = (int)g_ascii_strtoll(words[3], NULL, 10);
    for (int i = 0; i < 4; i++)
        *numbers[i] = (int)g_ascii_strtoll(words[6 + i], NULL, 10);
    paints++;
}

static void follow_log(void)
{
    if (!log_file) {
        log_file = fopen(g_getenv("WARPAINT_TEST_LOG"), "r");
        mnemonics = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    }
    char line[sizeof status];
    for (clearerr(log_file); fgets(line, sizeof line, log_file);) {
        const char *painted = strstr(line, ": painted "), *said = strstr(line, ": status ");
        const char *marked = strstr(line, ": mnemonic ");
        if (marked)
            g_hash_table_insert(mnemonics,
                                g_strchomp(g_strdup(marked + strlen(": mnemonic x of "))),
                                g_strdup_printf("alt+%c", marked[strlen(": mnemonic ")]));
        if (painted)
            read_paint(painted + strlen(": "));
        if (said) {
            g_strlcpy(status, g_strchomp((char *)said) + strlen(": status "), sizeof status);
            statuses++;
        }
    }
}

/* Several edits may be on their way, so it waits until the count has risen and then rests. */
static void await_rise(const int *count, int from)
{
    gint64 start = g_get_monotonic_time(), rose = 0;
    for (int seen = from; !rose || g_get_monotonic_time() - rose < QUIET_MICROSECONDS;
         seen = *count) {
        g_usleep(POLL_MICROSECONDS);
        follow_log();
        rose = *count > seen ? g_get_monotonic_time() : rose;
        g_assert_cmpint(g_get_monotonic_time() - start, <,
                        (gint64)PATIENCE_SECONDS * G_USEC_PER_SEC);
    }
}

G_GNUC_PRINTF(1, 0) static void run_xdotool(const char *format, va_list values)
{
    g_autofree char *words = g_strdup_vprintf(format, values);
    g_autofree char *command = g_strdup_printf("timeout %d xdotool %s", PATIENCE_SECONDS, words);
    int outcome = -1;
    g_spawn_command_line_sync(command, NULL, NULL, &outcome, NULL);
    if (outcome != 0)
        g_error("%s failed", command);
}

void xdotool(const char *format, ...)
{
    va_list values;
    va_start(values, format);
    run_xdotool(format, values);
    va_end(values);
}

const char *edit(const char *format, ...)
{
    follow_log();
    int before = statuses;
    va_list values;
    va_start(values, format);
    run_xdotool(format, values);
    va_end(values);
    await_rise(&statuses, before);
    return status;
}

const char *key_of(const char *label)
{
    follow_log();
    g_assert_true(g_hash_table_contains(mnemonics, label));
    return g_hash_table_lookup(mnemonics, label);
}

void focus_window(const char *title)
{
    xdotool("search --sync --onlyvisible --name '%s' windowfocus --sync sleep 0.2", title);
}

static void start_call(const char *name, gint32 drawable)
{
    call = (Call){(char *)name, GIMP_RUN_INTERACTIVE,
                  drawable < 0 ? -1 : gimp_item_get_image(drawable), .drawable = drawable};
    g_atomic_int_set(&has_returned, FALSE);
    caller = g_thread_new("call", make_call, NULL);
}

void window_open(const char *name, const char *title)
{
    start_call(name, -1);
    focus_window(title);
}

Paint dialog_open(const char *name, gint32 drawable)
{
    follow_log();
    int before = statuses;
    start_call(name, drawable);
    focus_window(". Warpaint$");
    await_rise(&statuses, before);
    return paint;
}

Answer dialog_close(const char *keys)
{
    xdotool("key %s", keys);
    for (int polls = 0; !g_atomic_int_get(&has_returned); polls++) {
        g_assert_cmpint(polls, <, PATIENCE_SECONDS * G_USEC_PER_SEC / POLL_MICROSECONDS);
        g_usleep(POLL_MICROSECONDS);
    }
    g_thread_join(caller);
    return call.answer;
}

void type_number(const char *text)
{
    xdotool("key ctrl+a type -- %s", text);
    edit("key Tab");
}

void click_at(int x, int y)
{
    edit("mousemove %d %d click 1", paint.area.x + x, paint.area.y + y);
}

Paint last_paint(void)
{
    return paint;
}

Paint await_paint(void)
{
    await_rise(&paints, paints);
    return paint;
}

WpImage *screenshot(WpRect area)
{
    g_autoptr(GObject) pixbuf = G_OBJECT(gdk_pixbuf_get_from_drawable(
        NULL, gdk_get_default_root_window(), NULL, area.x, area.y, 0, 0, area.width, area.height));
    WpImage *image = wp_image_new(area.width, area.height, srgb8(3), NULL);
    for (int y = 0; y < area.height; y++)
        memcpy(wp_image_at(image, 0, y),
               gdk_pixbuf_get_pixels(GDK_PIXBUF(pixbuf)) +
                   y * gdk_pixbuf_get_rowstride(GDK_PIXBUF(pixbuf)),
               3 * (size_t)area.width);
    return image;
}

char *stored_recipe(gint32 layer)
{
    GimpParasite *parasite = gimp_item_get_parasite(layer, "warpaint-recipe");
    char *text = g_strdup(gimp_parasite_data(parasite));
    gimp_parasite_free(parasite);
    return text;
}

void assert_as_scripted(Answer answer, gint32 source, const char *recipe)
{
    g_assert_cmpint(answer.status, ==, GIMP_PDB_SUCCESS);
    gint32 scripted = run_recipe(source, recipe), image = gimp_item_get_image(source);
    g_autofree char *got = stored_recipe(answer.layer), *wanted = stored_recipe(scripted);
    g_assert_cmpstr(got, ==, wanted);
    assert_alike(answer.layer, scripted);
    gimp_image_remove_layer(image, answer.layer);
    gimp_image_remove_layer(image, scripted);
    answer_clear(&answer);
}

Answer call_with_last_values(const char *name, gint32 drawable)
{
    call = (Call){(char *)name, GIMP_RUN_WITH_LAST_VALS, gimp_item_get_image(drawable),
                  .drawable = drawable};
    make_call(NULL);
    return call.answer;
}

void forget_settings(const char *name)
{
    g_autofree char *presets = g_strdup_printf("%s/warpaint/%s.json", gimp_directory(), name),
                    *window = g_strdup_printf("%s/warpaint/%s.ini", gimp_directory(), name);
    g_remove(presets);
    g_remove(window);
}
