#include "file-format.h"

#include "codec.h"

const WpFileFormat wp_file_formats[] = {
    [WP_FILE_PNG] = {"PNG", {"png"}, &wp_png_codec, WP_U16, WP_MAX_SIDE, 0, true, false},
    [WP_FILE_JPEG] = {"JPEG", {"jpg", "jpeg"}, &wp_jpeg_codec, WP_U8, 65500, 6, false, false},
    [WP_FILE_TIFF] =
        {"TIFF", {"tif", "tiff"}, &wp_tiff_codec, WP_DOUBLE, WP_MAX_SIDE, 0, true, true},
    [WP_FILE_WEBP] = {"WebP", {"webp"}, &wp_webp_codec, WP_U8, 16383, 32, false, false},
    [WP_FILE_FITS] =
        {"FITS", {"fits", "fit", "fts"}, &wp_fits_codec, WP_DOUBLE, WP_MAX_SIDE, 12, false, true},
};

const WpFileFormat *wp_file_format_of_suffix(const char *suffix)
{
    g_autofree char *lower_case = g_ascii_strdown(suffix ? suffix : "", -1);
    for (int i = 0; i < WP_FILE_FORMATS; i++)
        if (g_strv_contains(wp_file_formats[i].suffixes, lower_case))
            return &wp_file_formats[i];
    return NULL;
}

const WpFileFormat *wp_file_format_of_name(const char *path)
{
    return wp_file_format_of_suffix(wp_path_suffix(path));
}

const char *wp_path_suffix(const char *path)
{
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return dot && dot > name && dot[1] ? dot + 1 : NULL;
}

char *wp_path_unpacked_name(const char *path)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!g_str_has_suffix(name, ".gz") && !g_str_has_suffix(name, ".fz"))
        return g_steal_pointer(&name);
    g_autofree char *inner = g_strndup(name, strlen(name) - strlen(".gz"));
    bool is_fits = wp_file_format_of_name(inner) == &wp_file_formats[WP_FILE_FITS];
    return is_fits ? g_steal_pointer(&inner) : g_steal_pointer(&name);
}
