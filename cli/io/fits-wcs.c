/* Where a FITS image's pixels lie on the sky. */
#include <wcs.h>
#include <wcsfix.h>
#include <wcshdr.h>

#include "fits-codec.h"

enum { AXES = 2, ALL_UNIT_FIXES = 7 };

static bool claims_sky(const GPtrArray *cards)
{
    for (guint i = 0; i < cards->len; i++)
        if (g_regex_match_simple("^CTYPE\\d *= *'RA[-' ]", cards->pdata[i], G_REGEX_RAW, 0))
            return true;
    return false;
}

/* A colour image has a third axis, with which wcslib would not apply a distortion of two. */
static char *join_cards(const GPtrArray *cards, int *count)
{
    g_autoptr(GRegex) third = g_regex_new(
        "^(WCSAXES|C[A-Z]+[3-9]|(CD|PC)(\\d_[3-9]|[3-9]_\\d)) *=", G_REGEX_RAW, 0, NULL);
    GString *header = g_string_new(NULL);
    for (guint i = 0; i < cards->len; i++)
        if (!g_regex_match(third, cards->pdata[i], 0, NULL))
            g_string_append_printf(header, "%-*s", FLEN_CARD - 1, (char *)cards->pdata[i]);
    *count = (int)(header->len / (FLEN_CARD - 1));
    return g_string_free(header, FALSE);
}

/* Returns wcslib's status. */
static int transform(struct wcsprm *wcs, double (*places)[2], guint count)
{
    wcsfix(ALL_UNIT_FIXES, NULL, wcs, (int[NWCSFIX]){0});
    int status = wcsset(wcs);
    bool is_equatorial = !status && wcs->naxis == AXES && g_str_equal(wcs->lngtyp, "RA");
    for (guint i = 0; i < count; i++) {
        double plane[AXES], phi = 0, theta = 0, world[AXES];
        bool is_known = is_equatorial &&
                        !wcsp2s(wcs, 1, AXES, places[i], plane, &phi, &theta, world, &(int){0});
        places[i][0] = is_known ? fmod(world[wcs->lng] + 360, 360) : NAN;
        places[i][1] = is_known ? world[wcs->lat] : NAN;
    }
    return status;
}

bool wp_image_file_locate(const WpImageFile *image_file, double (*places)[2], guint count,
                          GError **error)
{
    static GMutex lock; /* wcslib's parsers keep static state in some builds */
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&lock);
    const GPtrArray *cards = ((const WpFitsFile *)image_file->codec_data)->cards;
    int card_count = 0, found = 0;
    g_autofree char *header = join_cards(cards, &card_count);
    struct wcsprm *all = NULL, *primary = NULL;
    wcspih(header, card_count, WCSHDR_all, 0, &(int){0}, &found, &all);
    for (int i = 0; i < found; i++)
        primary = *all[i].alt == ' ' ? &all[i] : primary;
    int status = primary ? transform(primary, places, count) : WCSERR_BAD_PARAM;
    for (guint i = 0; !primary && i < count; i++)
        places[i][0] = places[i][1] = NAN;
    wcsvfree(&found, &all);
    return !status || !claims_sky(cards) ||
           wp_refuse(error, _("Its WCS cannot be used, so the stars have no ra and dec (%s)"),
                     wcs_errmsg[status]);
}
