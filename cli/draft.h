/* A file that gets its name only once it is whole. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct WpDraft WpDraft;

/* From here on, a signal that ends the program removes the drafts. Call it before any thread. */
void wp_drafts_watch_signals(void);

WpDraft *wp_draft_new(const char *path, GError **error);

/* It removes a draft that has not been published. */
void wp_draft_free(WpDraft *draft);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpDraft, wp_draft_free)

/* As the system's calls. The draft remembers a failure, since some encoders overlook one. */
gint64 wp_draft_write(WpDraft *draft, const void *bytes, gint64 count);
gint64 wp_draft_read(WpDraft *draft, void *bytes, gint64 count);
gint64 wp_draft_seek(WpDraft *draft, gint64 offset, int whence);

/* Whether all of those have worked. */
bool wp_draft_check(const WpDraft *draft, GError **error);

/* The slow half of publishing, which needs no lock. */
bool wp_draft_close(WpDraft *draft, GError **error);
bool wp_draft_publish(WpDraft *draft, GError **error);
