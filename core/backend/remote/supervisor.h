/* The resident engine's address, which stays while engines come and go.
 *
 * A broken CUDA context lasts as long as its process, and so does the GPU memory that a context
 * takes. So the engine is a process of its own, which the supervisor starts when a client calls. */
#pragma once

#include <glib.h>

typedef struct WpSupervisor WpSupervisor;

/* It works in this thread's main context. An engine ends `seconds_to_stay` after its last client.
 */
WpSupervisor *wp_supervisor_new(const char *program, const char *module_folder, int seconds_to_stay,
                                GError **error);

/* For the engine that is installed in `folder`. It is NULL where the user has switched that off, or
 * where it fails, since all works without. */
WpSupervisor *wp_supervisor_new_if_wanted(const char *folder);

void wp_supervisor_free(WpSupervisor *supervisor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpSupervisor, wp_supervisor_free)

const char *wp_supervisor_address(const WpSupervisor *supervisor);
