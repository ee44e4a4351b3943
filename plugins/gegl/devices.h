/* What the module finds beside itself: its translations, and the engine. */
#pragma once

#include "core/run/devices.h"

/* Once, as the module is loaded. */
void wp_gegl_find_install_dir(void);

/* Its GPU is in a resident engine, which a fault can end without harm to this process. */
WpDevices *wp_gegl_devices_new(void);
