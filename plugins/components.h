/* The colour models of GIMP's fill, with babl's own rounding, which decides ties. */
#pragma once

#include "front-end.h"

WpComponentsFunc wp_gimp_components;

/* For the RGB that an indexed drawable is read as. */
WpComponentsFunc wp_gimp_indexed_components;
