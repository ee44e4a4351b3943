/* The command's report. It is written as the files finish, so it takes no memory by their number.
 */
#pragma once

#include "task.h"

typedef struct WpRecord WpRecord;

/* It writes nothing where the recipe names no report. */
WpRecord *wp_record_new(const WpRecipe *recipe, GError **error);
void wp_record_free(WpRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpRecord, wp_record_free)

void wp_record_add(WpRecord *record, const WpOutcome *outcome);
bool wp_record_finish(WpRecord *record, GError **error);
