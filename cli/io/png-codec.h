/* What the files for PNG share. libpng codes the pixels, and sees no other chunk. */
#pragma once

#include "codec.h"

#define WP_PNG_SIGNATURE "\x89PNG\r\n\x1a\n"

/* Once the picture has its shape. */
bool wp_png_read_chunks(WpImageFile *file, GError **error);

typedef void WpChunkWriter(const char *type, WpSpan data, void *user);

/* Those that stand between the header and the pixels. */
void wp_png_write_chunks(WpEncoding job, WpChunkWriter *write, void *user);
