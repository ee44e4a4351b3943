/* Using the time in which GIMP answers. A tile's round trip is short, and a layer has thousands: to
 * copy pixels between them, and to fall asleep during each, takes a third longer. */
#pragma once

#include <stdbool.h>

/* It must not talk to GIMP. */
typedef struct {
    void (*run)(void *data);
    void *data;
} WpChore;

/* Between these two, libgimp's waits start with a short spin, and the first does the chore. With
 * `lets_one_pass`, that is the first after a reply. The chore is done by the end in any case. */
void wp_wire_begin(WpChore chore, bool lets_one_pass);
void wp_wire_end(void);
