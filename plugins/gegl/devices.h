/* What the module finds beside itself: its translations, and the engine. */
#pragma once

#include "core/run/devices.h"

/* Once, as the module is loaded. */
void wp_gegl_find_install_dir(void);

/* Its GPU is in a resident engine, which a fault can end without harm to this process. */
WpDevices *wp_gegl_devices_take(void);

/* They are kept for the next region, and closed after a pause so that the engine can rest. */
void wp_gegl_devices_put_back(WpDevices *devices);
