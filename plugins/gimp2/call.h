/* One call of a procedure, from reading its sources to the undo step. */
#pragma once

#include "core/run/runner.h"

/* The layer, the number and the list are those of the first source. */
typedef struct {
    gint32 layer;  /* or -1 */
    double number; /* the first step's first */
    GArray *list;  /* of doubles; NULL where no step makes one */
    char *report;  /* JSON */
} WpAnswer;

/* It prepares `recipe`. After an error the image is as it was. */
bool wp_call(WpDevices *devices, gint32 image, gint32 drawable, WpRecipe *recipe, bool is_watched,
             WpAnswer *answer, GError **error);
