/* One call of a procedure, from reading its sources to the undo step. */
#pragma once

#include "runner.h"

/* The layer and the list are those of the first source. */
typedef struct {
    gint32 layer; /* or -1 */
    GArray *list; /* of doubles; NULL where no step makes one */
    char *report; /* JSON */
} WpAnswer;

/* It prepares `recipe`. After an error the image is as it was. */
bool wp_call(WpEngine *engine, gint32 image, gint32 drawable, WpRecipe *recipe, WpAnswer *answer,
             GError **error);
