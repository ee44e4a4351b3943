/* Which of a FITS header's cards reach a result. */
#include "fits-codec.h"

enum { NAME_CHARACTERS = 8, HISTORY_CHARACTERS = 72 };

static const struct {
    const char *names; /* a pattern */
    unsigned voided_by;
} fragile[] = {
    {"^(NEXTEND|BLOCKED|ZHECKSUM|ZDATASUM)$", WP_ALWAYS},
    /* Statistics, and the range to show. */
    {"^(DATA|GOOD|PIX|IMG|IRAF-)?(MIN|MAX|MEAN|AVG|AVERAGE|MED|MEDN|MEDIAN|STD|STDV|STDDEV|RMS)$",
     WP_ALWAYS},
    {"^(CBLACK|CWHITE|MIPS-HI|MIPS-LO)$", WP_ALWAYS},
    /* The colour mosaic, and the stars' width. */
    {"^(BAYERPAT|COLORTYP|[XY]BAYROFF|BAYOFF[XY]|FWHM|HFR|HFD)$", WP_MIXED | WP_RECOLORED},
    {"^(BUNIT|SATURATE|PEDESTAL|E?GAIN|MAGZERO|MAGZP|PHOTFLAM|PHOTZPT)$", WP_REPLACED},
    /* The WCS, with its distortions and plate solutions. */
    {"^((WCSAXES|WCSNAME|LONPOLE|LATPOLE|(CTYPE|CUNIT|CRPIX|CRVAL|CDELT|CROTA|C[PQ]DIS|D[PQ])\\d|"
     "(CD|PC|PV|PS)\\d+_\\d+)[A-Z]?|(CD|PC)\\d{6}|[AB]P?_(ORDER|DMAX|\\d+_\\d+)|AMD[XY]\\d+|PPO\\d|"
     "CNPIX\\d|WAT\\d_\\d+|LTV\\d|LTM\\d_\\d|PLTSOLVD)$",
     WP_TURNED},
};

/* The table's own keywords, where an image is packed into one. */
#define PACKING                                                                                    \
    "^(Z(IMAGE|CMPTYPE|BITPIX|NAXIS\\d*|TILE\\d+|NAME\\d+|VAL\\d+|MASKCMP|SIMPLE|TENSION|EXTEND|"  \
    "BLOCKED|[PG]COUNT|QUANTIZ|DITHER0|BLANK|SCALE|ZERO)|T(FIELDS|TYPE\\d+|FORM\\d+|UNIT\\d+|"     \
    "HEAP))$"

static bool is_named(const char *card, const GRegex *names)
{
    g_autofree char *name =
        g_strchomp(g_ascii_strup(card, (gssize)MIN(strlen(card), NAME_CHARACTERS)));
    return g_regex_match(names, name, 0, NULL);
}

static void drop_cards(GPtrArray *cards, const char *pattern)
{
    g_autoptr(GRegex) names = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (guint i = cards ? cards->len : 0; i-- > 0;)
        if (is_named(cards->pdata[i], names))
            g_ptr_array_remove_index(cards, i);
}

/* CFITSIO reads a name such as "CCD TEMP", but refuses to write it. */
static char *with_legal_name(const char *card)
{
    char *legal = g_strdup(card);
    size_t length = MIN(strcspn(card, "="), NAME_CHARACTERS);
    while (length > 0 && card[length - 1] == ' ')
        length--;
    for (size_t at = 0; at < length; at++)
        if (!g_ascii_isalnum(card[at]) && card[at] != '-')
            legal[at] = '_';
    return legal;
}

/* Card by card, since CFITSIO's own translation fails on the order in which Astropy packs them. */
GPtrArray *wp_fits_read_cards(fitsfile *file, int *status)
{
    GPtrArray *cards = g_ptr_array_new_with_free_func(g_free);
    int count = 0;
    fits_get_hdrspace(file, &count, NULL, status);
    char card[FLEN_CARD];
    for (int i = 1; i <= count && fits_read_record(file, i, card, status) == 0; i++) {
        int class = fits_get_keyclass(card);
        if (!g_str_has_prefix(card, "EXTNAME = 'COMPRESSED_IMAGE'") &&
            (class == TYP_CMPRS_KEY ||
             (class > TYP_NULL_KEY && class != TYP_RANG_KEY && class != TYP_CKSUM_KEY)))
            g_ptr_array_add(cards, with_legal_name(card));
    }
    if (fits_is_compressed_image(file, &(int){0}))
        drop_cards(cards, PACKING);
    return cards;
}

void wp_fits_update_cards(WpImageFile *image_file, const WpSaving *saving)
{
    WpFitsFile *fits = image_file->codec_data;
    for (size_t i = 0; i < G_N_ELEMENTS(fragile); i++) {
        if (fragile[i].voided_by & (saving->changes | WP_ALWAYS)) {
            guint before = fits->cards->len;
            drop_cards(fits->cards, fragile[i].names);
            if (fragile[i].voided_by == WP_TURNED && fits->cards->len < before)
                wp_metadata_lose(&image_file->metadata,
                                 _("coordinates that turning it makes wrong"));
            drop_cards(fits->primary_cards, fragile[i].names);
        }
    }
}

/* Cards end between words where they can, and hold only ASCII. */
void wp_fits_write_history(fitsfile *file, const char *recipe, int *status)
{
    g_autofree char *escaped = g_strescape(recipe ? recipe : "", "\"\\"),
                    *text = g_strdup_printf("Warpaint %s: %s", WP_VERSION, escaped);
    for (const char *rest = text; *rest;) {
        size_t length = strnlen(rest, HISTORY_CHARACTERS + 1);
        if (length > HISTORY_CHARACTERS) {
            const char *space = g_strrstr_len(rest, (gssize)length, " ");
            length = space && space > rest ? (size_t)(space - rest) : HISTORY_CHARACTERS;
        }
        g_autofree char *line = g_strndup(rest, length);
        fits_write_history(file, line, status);
        rest += length;
    }
}
