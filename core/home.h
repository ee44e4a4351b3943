/* The folder that holds all of an installation: programs, modules and translations. */
#pragma once

/* Where this program lies, whatever link it was started through. */
char *wp_home_of_program(void);

void wp_home_bind_translations(const char *home);
