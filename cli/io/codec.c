#include "codec.h"

#include <errno.h>

int wp_codec_choose_page(WpImageFile *file, int pages, GError **error)
{
    int page = file->options.page;
    file->pages = pages;
    if (page == 0 && pages > 1)
        wp_refuse(error,
                  _("The file is multi-page, with %d images; choose one with --page, or take them "
                    "all with --page all"),
                  pages);
    else if (page > pages)
        wp_refuse(error, _("There is no page %d; the last one is %d"), page, pages);
    else
        return MAX(page - 1, 0);
    return -1;
}

void wp_codec_set_shape(WpImageFile *file, guint64 width, guint64 height, WpComponent component,
                        int channels)
{
    file->precision = component;
    file->shape = (WpImage){NULL,
                            (int)MIN(width, INT_MAX),
                            (int)MIN(height, INT_MAX),
                            {component, component >= WP_HALF ? WP_LINEAR : WP_PERCEPTUAL,
                             channels >= 3 ? 3 : 1, channels % 2 == 0}};
}

/* The product gathers the top bits of eight bytes. */
void wp_codec_pack_bits(const WpImage *image, int y, guint8 *bits)
{
    const guint8 *row = wp_image_at(image, 0, y);
    for (int x = 0; x < image->width; x += CHAR_BIT) {
        guint64 bytes = 0;
        if (x + CHAR_BIT <= image->width)
            memcpy(&bytes, row + x, CHAR_BIT);
        else
            memcpy(&bytes, row + x, image->width - x);
        *bits++ = (GUINT64_FROM_LE(bytes) >> 7 & 0x0101010101010101) * 0x8040201008040201 >> 56;
    }
}

/* Viewers ignore one that is broken or is for other channels. */
void wp_codec_take_profile(WpImageFile *file, WpSpan icc)
{
    g_autoptr(WpProfile) profile = wp_profile_new(icc.data, icc.size);
    if (!profile || wp_profile_colors(profile) != file->shape.format.colors)
        wp_metadata_lose(&file->metadata, _("its colour profile, which does not fit it"));
    else if (!file->profile)
        file->profile = g_steal_pointer(&profile);
}

void wp_codec_note_trailer(WpImageFile *file, WpSpan trailer)
{
    if (!wp_span_is_padding(trailer))
        wp_metadata_lose(&file->metadata, _("the data that follows its picture"));
}

static bool refuse(const char *what, const char *words, GError **error)
{
    int code = errno;
    if (code == ENOMEM)
        g_set_error_literal(error, WP_ERROR, WP_ERROR_MEMORY, _("Not enough memory for this file"));
    else if (code == EMFILE || code == ENFILE || code == EIO)
        wp_refuse(error, _("The file cannot be read: %s"), g_strerror(code));
    else
        wp_refuse(error, words && *words ? "%s (%s)" : "%s", what, words);
    return false;
}

bool wp_codec_refuse_corruption(const char *words, GError **error)
{
    return refuse(_("The file is cut short or damaged"), words, error);
}

bool wp_codec_forgive_corruption(const WpImageFile *file, const char *words, GError **error)
{
    return (file->options.is_lenient && errno != ENOMEM) ||
           refuse(_("The file is cut short or damaged; --lenient takes what is left of it"), words,
                  error);
}

bool wp_codec_refuse_encoding(const char *words, GError **error)
{
    return refuse(_("The result cannot be encoded"), words, error);
}
