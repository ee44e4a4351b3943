#include "home.h"

#include <glib/gi18n-lib.h>

char *wp_home_of_program(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(program ? program : ".");
}

void wp_home_bind_translations(const char *home)
{
    g_autofree char *catalogues = g_build_filename(home, "locale", NULL);
    bindtextdomain(GETTEXT_PACKAGE, catalogues);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
}
