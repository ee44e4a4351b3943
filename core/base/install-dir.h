/* The folder that holds all of an installation: programs, modules and translations. */
#pragma once

/* Where this program lies, whatever link it was started through. */
char *wp_install_dir(void);

void wp_bind_translations(const char *install_dir);
