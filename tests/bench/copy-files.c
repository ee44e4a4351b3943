/* What the command takes with no filter: the same codecs, threads and reuse of memory.
 *   copy-files THREADS FOLDER INPUT... */
#include <stdlib.h>

#include "picture.h"

static void copy_file(void *path, void *folder)
{
    static GPrivate kept = G_PRIVATE_INIT((GDestroyNotify)wp_image_free);
    g_autoptr(GError) error = NULL;
    g_autoptr(WpPicture) picture =
        wp_picture_open(path, (WpFileOptions){.precision = WP_KEEP_PRECISION}, &error);
    g_assert_no_error(error);
    WpImage *image = g_private_get(&kept), shape = picture->shape;
    if (!image)
        g_private_set(&kept, image = wp_image_new(shape.width, shape.height, shape.format, NULL));
    g_assert_cmpuint(wp_image_bytes(image), ==, wp_image_bytes(&shape));

    g_autofree char *name = g_path_get_basename(path),
                    *output = g_build_filename(folder, name, NULL);
    g_autoptr(WpDraft) draft =
        wp_picture_read(picture, image, &error) ? wp_draft_new(output, &error) : NULL;
    if (draft && wp_picture_write(picture, image, picture->format, draft, &error) &&
        wp_draft_close(draft, &error))
        wp_draft_publish(draft, &error);
    g_assert_no_error(error);
}

int main(int argc, char **argv)
{
    if (argc < 4 || !wp_pictures_start(argv[0], NULL))
        return EXIT_FAILURE;
    GThreadPool *threads =
        g_thread_pool_new(copy_file, argv[2], (int)g_ascii_strtoll(argv[1], NULL, 10), FALSE, NULL);
    for (int i = 3; i < argc; i++)
        g_thread_pool_push(threads, argv[i], NULL);
    g_thread_pool_free(threads, FALSE, TRUE);
    return EXIT_SUCCESS;
}
