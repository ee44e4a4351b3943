/* The bucket tool's clicks, each with the settings that it was made with. */
#pragma once

#include "core/recipe/recipe.h"

typedef struct WpClicks WpClicks;

WpClicks *wp_clicks_new(void);
void wp_clicks_free(WpClicks *clicks);

/* One or more seeds, which are undone together. It forgets what could be redone. */
void wp_clicks_add(WpClicks *clicks, const WpOptions *fill, const WpPoint *seeds, guint count);

/* The options of the last one, which may be changed; or NULL. */
WpOptions *wp_clicks_last(const WpClicks *clicks);
WpPoint wp_clicks_last_seed(const WpClicks *clicks);

bool wp_clicks_can_redo(const WpClicks *clicks);
void wp_clicks_undo(WpClicks *clicks);
void wp_clicks_redo(WpClicks *clicks);

/* For a source that lies at `to` on the canvas. Seeds stay where they are there, or go if that is
 * outside it. */
void wp_clicks_move(WpClicks *clicks, WpRect from, WpRect to);

/* Adds a step for each. With `merges`, those in a row with the same settings share one. */
void wp_clicks_add_steps(const WpClicks *clicks, bool merges, WpRecipe *recipe);
