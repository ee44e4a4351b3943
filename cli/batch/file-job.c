#include "page-job.h"

static void work_clear(WpFileWork *work)
{
    wp_book_clear(&work->book);
    g_clear_pointer(&work->file, wp_atomic_file_free);
    g_clear_pointer(&work->loss, g_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WpFileWork, work_clear)

static bool publish(WpFileWork *work, GError **error)
{
    gint64 start = g_get_monotonic_time();
    wp_book_clear(&work->book);
    if (work->is_intact) {
        work_clear(work);
        work->file = wp_item_new_file(work->item, error);
        if (!work->file || !wp_image_file_copy(work->item->input, work->file, error))
            return false;
    }
    bool is_published = wp_file_list_publish(work->context->list, work->item, work->file, error);
    work->outcome->is_copy = is_published && work->is_intact;
    work->outcome->microseconds[WP_PHASE_WRITE] += g_get_monotonic_time() - start;
    return is_published;
}

static void work_through(const WpBatchContext *context, WpItem *item, WpOutcome *outcome,
                         bool is_alone)
{
    g_auto(WpFileWork) work = {context, item, outcome, is_alone, .pages = 1, .is_intact = true};
    GError **error = &outcome->fault;
    bool is_done = true;
    while (is_done && (int)outcome->pages->len < work.pages)
        is_done = wp_page_job_run(&work, error);
    if (!is_done && outcome->pages->len > 0)
        g_prefix_error(error, _("Page %u: "), outcome->pages->len + 1);
    if (!is_done || (item->output && !item->is_skipped && !publish(&work, error)))
        g_array_set_size(outcome->pages, 0);
}

static void clear_page(void *data)
{
    WpPage *page = data;
    wp_result_free(page->result);
    g_free(page->warning);
}

static WpOutcome *new_outcome(const WpItem *item)
{
    WpOutcome *outcome = g_new0(WpOutcome, 1);
    outcome->item = item;
    outcome->pages = g_array_new(FALSE, FALSE, sizeof(WpPage));
    g_array_set_clear_func(outcome->pages, clear_page);
    outcome->fault = item->fault ? g_error_copy(item->fault) : NULL;
    return outcome;
}

WpOutcome *wp_file_job_run(const WpBatchContext *context, WpItem *item)
{
    WpOutcome *outcome = new_outcome(item);
    if (item->is_read)
        work_through(context, item, outcome, false);
    /* The budget goes by estimates, so the other files may be to blame. */
    if (g_error_matches(outcome->fault, WP_ERROR, WP_ERROR_MEMORY) &&
        context->arguments->jobs > 1 && context->list->items->len > 1) {
        g_clear_error(&outcome->fault);
        work_through(context, item, outcome, true);
    }
    return outcome;
}

WpOutcome *wp_file_job_give_up(const WpItem *item)
{
    WpOutcome *outcome = new_outcome(item);
    if (item->is_read)
        wp_file_list_refuse_stopped(&outcome->fault);
    return outcome;
}

void wp_outcome_free(WpOutcome *outcome)
{
    g_array_unref(outcome->pages);
    g_clear_error(&outcome->fault);
    g_free(outcome);
}
