/* What the files for JPEG share. */
#pragma once

#include <stdio.h>

#include <jpeglib.h>

#include "codec.h"

/* Before the header is read, and after. The second needs the picture's shape. */
void wp_jpeg_ask_for_segments(j_decompress_ptr jpeg);
void wp_jpeg_read_segments(WpImageFile *file, j_decompress_ptr jpeg);

/* For what follows the picture's end mark. */
void wp_jpeg_read_trailer(WpImageFile *file, j_decompress_ptr jpeg);

void wp_jpeg_update_metadata(WpImageFile *file, const WpSaving *saving);

/* Before compression starts, and after. */
void wp_jpeg_set_resolution(WpResolution resolution, j_compress_ptr jpeg);
void wp_jpeg_write_segments(WpEncoding job, j_compress_ptr jpeg);
