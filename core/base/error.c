#include "error.h"

bool wp_refuse(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(WP_ERROR, WP_ERROR_INPUT, format, arguments));
    va_end(arguments);
    return false;
}
