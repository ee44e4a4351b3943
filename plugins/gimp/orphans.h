/* The extension's list of loose items, which it deletes once their plug-in has ended. */
#pragma once

#include <sys/types.h>

enum { WP_SIGN_OFF = -1 };

/* `item` is an ID. WP_SIGN_OFF takes all of that process off the list. */
void wp_orphans_note(pid_t process, int item);
