/* Which layers the bucket tool works with, and how, so that a page can be flatted in several
 * sittings. docs/dialogs.md has the format of what an image remembers. */
#pragma once

#include "sources.h"
#include "ui/model/recent-colors.h"

/* Sets the job's `from` and `into` to the layers of the last sitting, or else to the usual ones. */
void wp_flatting_resume(WpSubject subject, WpRecipe *settings);

WpRecentColors wp_flatting_colors(WpDocument image);

/* Sets `place` and `ink` so that both the paint and the source's lines show. Returns a notice where
 * they cannot. The source has its pixels. */
const char *wp_flatting_arrange(const WpSource *source, WpRecipe *settings);

/* After the tool's recipe has painted `flats`. */
void wp_flatting_remember(WpSubject subject, const WpRecipe *recipe, WpItem flats);
