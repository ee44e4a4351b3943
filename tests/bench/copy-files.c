/* What the command takes with no filter: the same codecs, threads and reuse of memory.
 *   copy-files THREADS FOLDER INPUT... */
#include <stdlib.h>

#include "cli/io/image-file.h"

static void copy_file(void *path, void *folder)
{
    static GPrivate kept = G_PRIVATE_INIT((GDestroyNotify)wp_image_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(WpImageFile) picture =
        wp_image_file_open(path, (WpFileOptions){.precision = WP_KEEP_PRECISION}, &error);
    g_assert_no_error(error);
    WpImage *image = g_private_get(&kept), shape = picture->shape;
    if (!image)
        g_private_set(&kept, image = wp_image_new(shape.width, shape.height, shape.format, NULL));
    g_assert_cmpuint(wp_image_bytes(image), ==, wp_image_bytes(&shape));

    g_autofree char *name = g_path_get_basename(path),
                    *output = g_build_filename(folder, name, NULL);
    WpSaving saving = wp_saving_plan(picture, shape, picture->format, 0);
    g_autoptr(WpAtomicFile) file =
        wp_image_file_read(picture, image, &error) ? wp_atomic_file_new(output, &error) : NULL;
    wp_image_file_update_metadata(picture, &saving);
    if (file && wp_image_file_write(picture, &saving, image, file, &error))
        wp_atomic_file_commit(file, &error);
    g_assert_no_error(error);
}

int main(int argc, char **argv)
{
    if (argc < 4)
        return EXIT_FAILURE;
    wp_image_files_start();
    GThreadPool *threads =
        g_thread_pool_new(copy_file, argv[2], (int)g_ascii_strtoll(argv[1], NULL, 10), FALSE, NULL);
    for (int i = 3; i < argc; i++)
        g_thread_pool_push(threads, argv[i], NULL);
    g_thread_pool_free(threads, FALSE, TRUE);
    return EXIT_SUCCESS;
}
