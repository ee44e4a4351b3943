/* The colour models of GIMP's fill, with babl's own rounding, which decides ties. */
#pragma once

#include "core/algo/front-end.h"

WpComponentsFunc wp_gimp_components;
