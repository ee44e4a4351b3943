#include "clicks.h"

typedef struct {
    WpOptions options;
    GArray *seeds;
} Click;

struct WpClicks {
    GArray *all;
    guint count; /* the rest have been undone */
};

static void clear_click(void *data)
{
    Click *click = data;
    wp_options_clear(&click->options);
    g_array_unref(click->seeds);
}

WpClicks *wp_clicks_new(void)
{
    WpClicks *clicks = g_new0(WpClicks, 1);
    clicks->all = g_array_new(FALSE, FALSE, sizeof(Click));
    g_array_set_clear_func(clicks->all, clear_click);
    return clicks;
}

void wp_clicks_free(WpClicks *clicks)
{
    g_array_unref(clicks->all);
    g_free(clicks);
}

static Click *click_at(const WpClicks *clicks, guint index)
{
    return &g_array_index(clicks->all, Click, index);
}

void wp_clicks_add(WpClicks *clicks, const WpOptions *fill, const WpPoint *seeds, guint count)
{
    Click click = {.seeds =
                       g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *seeds), seeds, count)};
    wp_options_init(&click.options, fill->params);
    wp_options_copy(fill, &click.options);
    g_array_set_size(clicks->all, clicks->count++);
    g_array_append_val(clicks->all, click);
}

WpOptions *wp_clicks_last(const WpClicks *clicks)
{
    return clicks->count ? &click_at(clicks, clicks->count - 1)->options : NULL;
}

WpPoint wp_clicks_last_seed(const WpClicks *clicks)
{
    return g_array_index(click_at(clicks, clicks->count - 1)->seeds, WpPoint, 0);
}

bool wp_clicks_can_redo(const WpClicks *clicks)
{
    return clicks->count < clicks->all->len;
}

void wp_clicks_undo(WpClicks *clicks)
{
    clicks->count -= clicks->count > 0;
}

void wp_clicks_redo(WpClicks *clicks)
{
    clicks->count += wp_clicks_can_redo(clicks);
}

void wp_clicks_move(WpClicks *clicks, WpRect from, WpRect to)
{
    for (guint i = clicks->all->len; i-- > 0;) {
        GArray *seeds = click_at(clicks, i)->seeds;
        for (guint k = seeds->len; k-- > 0;) {
            WpPoint *seed = &g_array_index(seeds, WpPoint, k);
            WpRect pixel = {from.x + seed->x, from.y + seed->y, 1, 1};
            *seed = (WpPoint){pixel.x - to.x, pixel.y - to.y};
            if (!wp_rect_holds(to, pixel))
                g_array_remove_index(seeds, k);
        }
        if (seeds->len > 0)
            continue;
        g_array_remove_index(clicks->all, i);
        clicks->count -= i < clicks->count;
    }
}

/* A drag's seeds go by its first, so it stays apart. */
static bool can_merge(const WpOptions *a, const WpOptions *b)
{
    bool are_alike = wp_options_named(a, "match")->number == 0;
    for (int i = 0; a->params[i].name; i++)
        are_alike &= a->values[i].number == b->values[i].number &&
                     g_strcmp0(a->values[i].text, b->values[i].text) == 0;
    return are_alike;
}

void wp_clicks_add_steps(const WpClicks *clicks, bool merges, WpRecipe *recipe)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < clicks->count; i++) {
        const Click *click = click_at(clicks, i);
        for (guint k = 0; k < click->seeds->len; k++) {
            WpPoint seed = g_array_index(click->seeds, WpPoint, k);
            g_string_append_printf(text, "%s%d,%d", text->len ? ";" : "", seed.x, seed.y);
        }
        if (merges && i + 1 < clicks->count && can_merge(&click->options, &click[1].options))
            continue;
        WpOptions *options = &wp_recipe_add_step(recipe, wp_op_find("fill"))->options;
        wp_options_copy(&click->options, options);
        wp_options_put(options, "seeds", text->str);
        g_string_truncate(text, 0);
    }
}
