/* What the module finds beside itself: its translations, and the engine. */
#pragma once

#include "engine.h"

/* Once, as the module is loaded. */
void wp_gegl_find_home(void);

/* Its GPU is in a resident engine, which a fault can end without harm to this process. */
WpEngine *wp_gegl_engine_new(void);
