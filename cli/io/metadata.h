/* What a file says about its picture. Each item reaches a result as it is, corrected, or not at
 * all; docs/files.md lists which. */
#pragma once

#include <glib/gi18n-lib.h>

#include "bytes.h"
#include "core/image/image.h"

/* As TIFF and EXIF number them. */
typedef enum { WP_UNIT_NONE = 1, WP_UNIT_INCH, WP_UNIT_CM } WpUnit;

/* In pixels a unit; `x` is 0 where the file does not say. */
typedef struct {
    double x, y;
    WpUnit unit;
} WpResolution;

/* How a result differs from its source, beyond being filtered. */
typedef enum {
    WP_TURNED = 1,     /* upright, which may have mirrored it, or by a step */
    WP_TRANSPOSED = 2, /* and its sides have changed places */
    WP_RECODED = 4,    /* another format, depth, number of channels or layout */
    WP_RECOLORED = 8,  /* the values stand for other colours, or for none */
    WP_REPLACED = 16,  /* it is a mask, and shows nothing that was measured */
    WP_MIXED = 32,     /* pixels have been mixed with their neighbours */
    WP_ALWAYS = 64,
} WpChange;

/* A PNG chunk, JPEG segment or TIFF tag, which goes only into a file of its own format. */
typedef struct {
    guint32 id;
    int type; /* TIFF's */
    GBytes *bytes;
    unsigned voided_by; /* WpChanges */
} WpBlock;

typedef struct {
    WpResolution resolution;
    GBytes *exif; /* from its TIFF header on */
    GBytes *xmp;
    GBytes *photoshop; /* image resources, which hold JPEG's IPTC */
    GArray *blocks;    /* may be NULL */
    char *loss;        /* names the first thing that no result holds, or NULL */
} WpMetadata;

void wp_metadata_clear(WpMetadata *metadata);

void wp_metadata_add_block(WpMetadata *metadata, guint32 id, int type, WpSpan bytes,
                           unsigned voided_by);

static inline guint wp_metadata_count_blocks(const WpMetadata *metadata)
{
    return metadata->blocks ? metadata->blocks->len : 0;
}

static inline WpBlock *wp_metadata_block(const WpMetadata *metadata, guint index)
{
    return &g_array_index(metadata->blocks, WpBlock, index);
}

/* Or NULL. */
WpBlock *wp_metadata_find_block(const WpMetadata *metadata, guint32 id);

/* For what a user would miss. Previews, checksums and the like are left out without it. */
void wp_metadata_lose(WpMetadata *metadata, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes it true of a result of this shape. */
void wp_metadata_update(WpMetadata *metadata, const WpImage *result, unsigned changes);

/* In pixels a `unit`, which is not WP_UNIT_NONE. One that has none stays as it is. */
WpResolution wp_resolution_in(WpResolution resolution, WpUnit unit);

/* The parts of wp_metadata_update(). */
void wp_xmp_update(WpMetadata *metadata, unsigned changes);
void wp_photoshop_update(WpMetadata *metadata, unsigned changes);
