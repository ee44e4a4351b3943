#include "codec.h"

#include <errno.h>

int wp_codec_choose_page(const WpPicture *picture, int pages, GError **error)
{
    int page = picture->options.page;
    if (page == 0 && pages > 1)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT,
                    _("The file is multi-page, with %d images; choose one with --page"), pages);
    else if (page > pages)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("There is no page %d; the last one is %d"),
                    page, pages);
    else
        return MAX(page - 1, 0);
    return -1;
}

void wp_codec_set_shape(WpPicture *picture, guint64 width, guint64 height, WpComponent component,
                        int channels)
{
    picture->precision = component;
    picture->shape = (WpImage){NULL,
                               (int)MIN(width, INT_MAX),
                               (int)MIN(height, INT_MAX),
                               {component, component >= WP_HALF ? WP_LINEAR : WP_PERCEPTUAL,
                                channels >= 3 ? 3 : 1, channels % 2 == 0}};
}

/* Viewers ignore one that is broken or is for other channels. */
void wp_codec_take_profile(WpPicture *picture, WpSpan icc)
{
    g_autoptr(WpProfile) profile = wp_profile_new(icc.data, icc.size);
    if (!profile || wp_profile_colors(profile) != picture->shape.format.colors)
        wp_metadata_lose(&picture->metadata, _("its colour profile, which does not fit it"));
    else if (!picture->profile)
        picture->profile = g_steal_pointer(&profile);
}

void wp_codec_note_trailer(WpPicture *picture, WpSpan trailer)
{
    if (!wp_span_is_padding(trailer))
        wp_metadata_lose(&picture->metadata, _("the data that follows its picture"));
}

static bool refuse(const char *what, const char *words, GError **error)
{
    int code = errno;
    if (code == ENOMEM)
        g_set_error_literal(error, WP_ERROR, WP_ERROR_MEMORY, _("Not enough memory for this file"));
    else if (code == EMFILE || code == ENFILE || code == EIO)
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, _("The file cannot be read: %s"),
                    g_strerror(code));
    else
        g_set_error(error, WP_ERROR, WP_ERROR_INPUT, words && *words ? "%s (%s)" : "%s", what,
                    words);
    return false;
}

bool wp_codec_refuse_damage(const char *words, GError **error)
{
    return refuse(_("The file is cut short or damaged"), words, error);
}

bool wp_codec_forgive_damage(const WpPicture *picture, const char *words, GError **error)
{
    return (picture->options.is_lenient && errno != ENOMEM) ||
           refuse(_("The file is cut short or damaged; --lenient takes what is left of it"), words,
                  error);
}

bool wp_codec_refuse_encoding(const char *words, GError **error)
{
    return refuse(_("The result cannot be encoded"), words, error);
}
