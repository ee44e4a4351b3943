#include "install-dir.h"

#include <glib/gi18n-lib.h>

char *wp_install_dir(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    return g_path_get_dirname(program ? program : ".");
}

void wp_bind_translations(const char *install_dir)
{
    g_autofree char *catalogues = g_build_filename(install_dir, "locale", NULL);
    bindtextdomain(GETTEXT_PACKAGE, catalogues);
    bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
}
