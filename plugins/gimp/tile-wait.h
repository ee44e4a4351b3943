/* Using the time in which GIMP answers. A tile's round trip is short, and a layer has thousands: to
 * copy pixels between them, and to fall asleep during each, takes half as long again. */
#pragma once

#include <stdbool.h>

/* It must not talk to GIMP. */
typedef struct {
    void (*run)(void *data);
    void *data;
} WpIdleWork;

/* Between these two, libgimp's waits start with a short spin, and the first does the idle work.
 * With `lets_one_pass`, that is the first after a reply. The idle work is done by the end in any
 * case. */
void wp_tile_wait_begin(WpIdleWork idle, bool lets_one_pass);
void wp_tile_wait_end(void);
