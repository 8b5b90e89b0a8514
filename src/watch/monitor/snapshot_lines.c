#include "watch/monitor/snapshot_lines.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "format/memory/process.h"

static void add_numbers(struct buffer *lines, const char *keyword, const int64_t *numbers,
                        size_t count)
{
    buffer_add(lines, str_of(keyword));
    for (size_t i = 0; i < count; i++)
        buffer_printf(lines, "\t%" PRId64, numbers[i]);
    buffer_add_char(lines, '\n');
}

#define ADD_LINE(lines, keyword, ...)                                                              \
    add_numbers(lines, keyword, (const int64_t[]){__VA_ARGS__},                                    \
                COUNT_OF(((const int64_t[]){__VA_ARGS__})))

static void add_new_paths(struct snapshot_lines *written, struct buffer *lines)
{
    const struct owner_paths *paths = &written->paths;
    for (; written->texts_written < paths->texts.count; written->texts_written++) {
        buffer_printf(lines, "text\t%zu\t", written->texts_written);
        utf8_add_safe(lines, owner_paths_text(paths, (name_id)written->texts_written));
        buffer_add_char(lines, '\n');
    }
    for (; written->steps_written < paths->count; written->steps_written++) {
        const struct path_step *at = &paths->steps[written->steps_written];
        ADD_LINE(lines, "step", (int64_t)written->steps_written, at->parent, at->kind, at->flags,
                 at->name, at->place.file, at->place.line, (uint32_t)(at->field + 1),
                 at->field_name, at->field_place.file, at->field_place.line);
    }
}

static void add_holdings(const struct snapshot *last, const struct snapshot *now,
                         struct buffer *lines)
{
    for (size_t i = 1; i < now->holding_count; i++) {
        const struct holding *at = &now->holdings[i];
        const uint32_t before = last->holding_count > 0 ? snapshot_find(last, at->step) : 0;
        if (before == 0 || last->holdings[before].owner != at->owner ||
            memcmp(&last->holdings[before].own, &at->own, sizeof at->own) != 0)
            ADD_LINE(lines, "h", at->step, at->owner, at->own.bytes, at->own.objects,
                     at->own.shared, at->own.slack, at->own.viewed);
    }
    for (size_t i = 1; i < last->holding_count; i++) {
        if (snapshot_find(now, last->holdings[i].step) == 0)
            ADD_LINE(lines, "h", last->holdings[i].step, NO_TEXT, 0, 0, 0, 0, 0);
    }
}

/* By name. Several kinds may share one. */
static struct kind_total *total_kinds(const struct snapshot *snapshot, size_t name_count)
{
    struct kind_total *totals = xcalloc(name_count, sizeof *totals);
    for (size_t i = 0; i < snapshot->kind_count; i++) {
        totals[snapshot->kinds[i].name].bytes += snapshot->kinds[i].bytes;
        totals[snapshot->kinds[i].name].objects += snapshot->kinds[i].objects;
    }
    return totals;
}

static void add_kinds(const struct snapshot_lines *written, const struct snapshot *snapshot,
                      struct buffer *lines)
{
    const size_t count = written->paths.texts.count;
    struct kind_total *before = total_kinds(&written->last, count);
    struct kind_total *now = total_kinds(snapshot, count);
    for (name_id name = 0; name < count; name++) {
        if (now[name].bytes != before[name].bytes || now[name].objects != before[name].objects)
            ADD_LINE(lines, "k", name, now[name].bytes, now[name].objects);
    }
    free(before);
    free(now);
}

bool snapshot_lines_write(struct snapshot_lines *written, const struct taken_snapshot *taken,
                          double time, struct buffer *lines)
{
    struct owner_paths *paths = &written->paths;
    if (paths->count == 0) {
        owner_paths_init(paths);
        written->texts_written = written->steps_written = 1;
    }
    if (MAX(paths->count + taken->paths.count, paths->texts.count + taken->paths.texts.count) >=
        MAX_RECORDED_STEPS)
        return false;
    struct snapshot now = snapshot_copy(paths, &taken->snapshot, &taken->paths);
    add_new_paths(written, lines);
    buffer_printf(lines, "snapshot\t%s\t%s\t%" PRId64, recorded_seconds(time).text,
                  format_decimal((struct decimal){round_saturating(now.paused * 1e6), 6}).text,
                  now.unread);
    add_numbers(lines, "", now.account + ACCOUNT_GARBAGE, ACCOUNT_PARTS - ACCOUNT_GARBAGE);
    add_holdings(&written->last, &now, lines);
    add_kinds(written, &now, lines);
    for (size_t i = 0; i < now.thread_count; i++) {
        const struct thread_group *at = &now.threads[i];
        ADD_LINE(lines, "t", at->root, at->function, at->stack, at->state, at->label, at->count,
                 at->retained);
    }
    for (size_t i = 0; i < now.other_count; i++)
        ADD_LINE(lines, "o", now.others[i].step, now.others[i].other, now.others[i].bytes);
    buffer_add(lines, STR("end\n"));
    snapshot_free(&written->last);
    written->last = now;
    return true;
}

void snapshot_lines_start_afresh(struct snapshot_lines *written)
{
    snapshot_free(&written->last);
}

void snapshot_lines_free(struct snapshot_lines *written)
{
    snapshot_free(&written->last);
    owner_paths_free(&written->paths);
}
