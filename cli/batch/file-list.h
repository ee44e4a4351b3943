/* Which files are read, and where their results go. */
#pragma once

#include "cli/request.h"
#include "core/files/overwrite-guard.h"

typedef struct {
    char *input;
    char *output; /* NULL if only to report */
    const WpFileFormat *format;
    bool replaces_input, is_skipped, is_read;
    bool is_published;
    GError *fault; /* where that is known before the file is read */
} WpItem;

typedef struct {
    GArray *items;
    WpOverwriteGuard *guard;
    WpRecipe *measuring; /* for skipped inputs, where the report lists their findings; or NULL */
    bool is_closed;
    GMutex lock;
} WpFileList;

/* It makes the output's folder. */
WpFileList *wp_file_list_new(const WpArguments *arguments, const WpRecipe *recipe, GError **error);
void wp_file_list_free(WpFileList *list);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WpFileList, wp_file_list_free)

static inline WpItem *wp_file_list_item(const WpFileList *list, guint index)
{
    return &g_array_index(list->items, WpItem, index);
}

WpAtomicFile *wp_item_new_file(const WpItem *item, GError **error);

/* Gives a result its name, unless another has taken that or the list is closed. Any thread may call
 * these. */
bool wp_file_list_publish(WpFileList *list, WpItem *item, WpAtomicFile *file, GError **error);
void wp_file_list_close(WpFileList *list);

/* The error of an item that comes too late. It is G_IO_ERROR_CANCELLED. */
void wp_file_list_refuse_stopped(GError **error);
