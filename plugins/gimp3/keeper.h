/* The extension's own side. */
#pragma once

#include <libgimp/gimp.h>

GimpProcedure *wp_extension_new(GimpPlugIn *plug_in);
