/* The resident engine's address, which stays while engines come and go.
 *
 * A broken CUDA context lasts as long as its process, and so does the GPU memory that a context
 * takes. So the engine is a process of its own, which the keeper starts when a client calls. */
#pragma once

#include <glib.h>

typedef struct WpKeeper WpKeeper;

/* It works in this thread's main context. An engine ends `seconds_to_stay` after its last client.
 */
WpKeeper *wp_keeper_new(const char *program, const char *module_folder, int seconds_to_stay,
                        GError **error);

/* For the engine that is installed in `folder`. It is NULL where the user has switched that off, or
 * where it fails, since all works without. */
WpKeeper *wp_keeper_new_if_wanted(const char *folder);

void wp_keeper_free(WpKeeper *keeper);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpKeeper, wp_keeper_free)

const char *wp_keeper_address(const WpKeeper *keeper);
