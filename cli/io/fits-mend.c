/* A copy of a whole FITS file that CFITSIO would refuse: capture programs do not always fill the
 * last block, or put the mandatory cards first. */
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "fits-codec.h"

enum { CARD = 80, NAME = 8, OTHER_RANK = 99 };

static int rank_of(const char *card)
{
    static const char *const first[] = {"SIMPLE  ", "BITPIX  ", "NAXIS   ", "NAXIS1  ",
                                        "NAXIS2  ", "NAXIS3  ", "NAXIS4  "};
    for (int rank = 0; rank < (int)G_N_ELEMENTS(first); rank++)
        if (memcmp(card, first[rank], NAME) == 0)
            return rank;
    return OTHER_RANK;
}

static int compare_cards(const void *a, const void *b)
{
    return rank_of(a) - rank_of(b);
}

static bool sort_primary_header(int copy)
{
    g_autoptr(GArray) cards = g_array_new(FALSE, FALSE, CARD);
    char card[CARD];
    while (pread(copy, card, CARD, (off_t)cards->len * CARD) == CARD &&
           memcmp(card, "END     ", NAME) != 0)
        g_array_append_vals(cards, card, 1);
    g_array_sort(cards, compare_cards);
    ssize_t bytes = (ssize_t)cards->len * CARD;
    return pwrite(copy, cards->data, bytes, 0) == bytes;
}

/* Returns its size, or -1. zlib passes a file through that is not gzipped. */
static LONGLONG copy_unpacked(const char *path, int copy)
{
    char bytes[BUFSIZ];
    gzFile source = gzopen(path, "rbe");
    LONGLONG size = source ? 0 : -1;
    for (int count; size >= 0 && (count = gzread(source, bytes, sizeof bytes)) > 0;)
        size = write(copy, bytes, count) == count ? size + count : -1;
    gzclose(source);
    return size;
}

int wp_fits_open_mended(WpFitsFile *fits, const char *path)
{
    int status = 0;
    if (fits->file)
        fits_close_file(g_steal_pointer(&fits->file), &(int){0});
    fits->copy = memfd_create("fits", MFD_CLOEXEC);
    fits->size = fits->copy >= 0 ? copy_unpacked(path, fits->copy) : -1;
    LONGLONG blocks = (fits->size + WP_FITS_BLOCK - 1) / WP_FITS_BLOCK;
    if (fits->size < 0 || ftruncate(fits->copy, blocks * WP_FITS_BLOCK) != 0 ||
        !sort_primary_header(fits->copy))
        return FILE_NOT_OPENED;
    g_autofree char *name = g_strdup_printf("/proc/self/fd/%d", fits->copy);
    return fits_open_diskfile(&fits->file, name, READONLY, &status);
}
