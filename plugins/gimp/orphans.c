#include "orphans.h"

#include <signal.h>

#include "version.h"

enum { POLL_MILLISECONDS = 100 };

typedef struct {
    pid_t process;
    int item;
} Orphan;

static GArray *orphans;
static guint timer;

/* GIMP refuses to delete an item that has ever been part of an image. The list can change during a
 * call to it. */
static gboolean tidy_up(G_GNUC_UNUSED void *data)
{
    for (guint i = 0; i < orphans->len;) {
        Orphan orphan = g_array_index(orphans, Orphan, i);
        if (kill(orphan.process, 0) == 0) {
            i++;
            continue;
        }
        g_array_remove_index_fast(orphans, i);
        WpItem item = gimp_item_get_by_id(orphan.item);
        if (gimp_item_is_valid(item))
            gimp_item_delete(item);
    }
    if (orphans->len == 0)
        timer = 0;
    return timer != 0;
}

void wp_orphans_note(pid_t process, int item)
{
    if (!orphans)
        orphans = g_array_new(FALSE, FALSE, sizeof(Orphan));
    if (item != WP_SIGN_OFF)
        g_array_append_vals(orphans, &(Orphan){process, item}, 1);
    for (guint i = orphans->len; item == WP_SIGN_OFF && i-- > 0;)
        if (g_array_index(orphans, Orphan, i).process == process)
            g_array_remove_index_fast(orphans, i);
    if (!timer)
        timer = g_timeout_add(POLL_MILLISECONDS, tidy_up, NULL);
}
