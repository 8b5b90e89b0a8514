#include "compare/align.h"

#include <stdlib.h>

#include "format/placed_name.h"

enum { BEFORE, AFTER, SIDES };
/* Of the table that aligns two stretches. Longer ones are paired by occurrence. */
enum { MOST_CELLS = 1 << 22 };

struct command {
    struct placed_name placed;
    name_id name; /* in its summary */
    name_id text; /* the same on both sides */
    struct command *partner;
};

/* Commands in the order of their source. */
struct stretch {
    struct command *items;
    size_t count;
};

static int in_source_order(const void *left, const void *right)
{
    const struct placed_name *a = &((const struct command *)left)->placed;
    const struct placed_name *b = &((const struct command *)right)->placed;
    if (!str_equal(a->file, b->file))
        return str_compare(a->file, b->file);
    if (a->position != b->position)
        return ORDER(a->position, b->position);
    /* The order within a line is not known, but a statement comes before its proof. */
    return a->is_step != b->is_step ? ORDER(a->is_step, b->is_step) : str_compare(a->text, b->text);
}

static struct stretch commands_of(const struct summary *summary)
{
    struct stretch all = {0};
    size_t capacity = 0;
    for (name_id id = 0; summary->is_tree && id < summary->names.count; id++) {
        struct command command = {.name = id};
        if (!placed_name_read(names_text(&summary->names, id), &command.placed))
            continue;
        RESERVE(all.items, capacity, all.count + 1);
        all.items[all.count++] = command;
    }
    sort_array(all.items, all.count, sizeof *all.items, in_source_order);
    return all;
}

static void pair(struct command *before, struct command *after)
{
    before->partner = after;
    after->partner = before;
}

static struct stretch rest_of(struct stretch stretch, size_t from)
{
    return (struct stretch){stretch.items + from, stretch.count - from};
}

/* The longest common subsequence, with the earliest partners where there is a choice. */
static void pair_by_table(struct stretch a, struct stretch b)
{
    const size_t width = b.count + 1;
    uint16_t *common = xcalloc((a.count + 1) * width, sizeof *common);
    for (size_t i = a.count; i-- > 0;) {
        uint16_t *row = common + i * width;
        for (size_t j = b.count; j-- > 0;)
            row[j] =
                (uint16_t)(a.items[i].text == b.items[j].text ? row[width + j + 1] + 1
                                                              : MAX(row[width + j], row[j + 1]));
    }
    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        if (a.items[i].text == b.items[j].text)
            pair(&a.items[i++], &b.items[j++]);
        else if (common[(i + 1) * width + j] > common[i * width + j + 1])
            i++;
        else
            j++;
    }
    free(common);
}

static int by_text(const void *left, const void *right)
{
    const struct command *a = *(struct command *const *)left;
    const struct command *b = *(struct command *const *)right;
    return a->text != b->text ? ORDER(a->text, b->text) : ORDER(a, b);
}

static struct command **sorted_by_text(struct stretch stretch)
{
    struct command **sorted = xcalloc(stretch.count, sizeof(struct command *));
    for (size_t i = 0; i < stretch.count; i++)
        sorted[i] = &stretch.items[i];
    sort_array(sorted, stretch.count, sizeof(struct command *), by_text);
    return sorted;
}

static void pair_by_occurrence(struct stretch a, struct stretch b)
{
    struct command **left = sorted_by_text(a);
    struct command **right = sorted_by_text(b);
    for (size_t i = 0, j = 0; i < a.count && j < b.count;) {
        if (left[i]->text == right[j]->text)
            pair(left[i++], right[j++]);
        else if (left[i]->text < right[j]->text)
            i++;
        else
            j++;
    }
    free(left);
    free(right);
}

static bool fits_table(struct stretch a, struct stretch b)
{
    return a.count == 0 || b.count <= MOST_CELLS / a.count;
}

static void pair_stretches(struct stretch a, struct stretch b)
{
    for (; a.count > 0 && b.count > 0 && a.items->text == b.items->text;
         a = rest_of(a, 1), b = rest_of(b, 1))
        pair(a.items, b.items);
    while (b.count > 0 && !fits_table(a, b) &&
           a.items[a.count - 1].text == b.items[b.count - 1].text)
        pair(&a.items[--a.count], &b.items[--b.count]);
    if (fits_table(a, b))
        pair_by_table(a, b);
    else
        pair_by_occurrence(a, b);
}

/* From `start` up to the next command that has a partner. */
static struct stretch unpaired_from(struct stretch file, struct command *start)
{
    struct stretch stretch = {start, 0};
    while (start + stretch.count < file.items + file.count && !start[stretch.count].partner)
        stretch.count++;
    return stretch;
}

/* A statement whose text each side has once is the same one, wherever it has moved. */
static size_t pair_landmarks(const struct stretch file[SIDES], struct command **landmarks)
{
    struct names texts = {0};
    struct {
        size_t counts[SIDES];
        struct command *after;
    } *uses = xcalloc(file[BEFORE].count + file[AFTER].count, sizeof *uses);
    for (size_t side = 0; side < SIDES; side++) {
        for (size_t i = 0; i < file[side].count; i++) {
            struct command *command = &file[side].items[i];
            command->text = names_intern(&texts, command->placed.text);
            uses[command->text].counts[side]++;
            uses[command->text].after = command;
        }
    }
    size_t count = 0;
    for (size_t i = 0; i < file[BEFORE].count; i++) {
        struct command *command = &file[BEFORE].items[i];
        const size_t *counts = uses[command->text].counts;
        if (!command->placed.is_step && counts[BEFORE] == 1 && counts[AFTER] == 1)
            pair(landmarks[count++] = command, uses[command->text].after);
    }
    free(uses);
    names_free(&texts);
    return count;
}

/* What follows a landmark, such as its proof, goes with it. */
static void pair_file(const struct stretch file[SIDES])
{
    struct command **landmarks = xcalloc(file[BEFORE].count, sizeof(struct command *));
    const size_t count = pair_landmarks(file, landmarks);
    pair_stretches(unpaired_from(file[BEFORE], file[BEFORE].items),
                   unpaired_from(file[AFTER], file[AFTER].items));
    for (size_t i = 0; i < count; i++)
        pair_stretches(unpaired_from(file[BEFORE], landmarks[i] + 1),
                       unpaired_from(file[AFTER], landmarks[i]->partner + 1));
    free(landmarks);
}

static struct stretch first_file(struct stretch all)
{
    size_t count = 1;
    while (count < all.count && str_equal(all.items[count].placed.file, all.items->placed.file))
        count++;
    return (struct stretch){all.items, count};
}

static void pair_files(struct stretch a, struct stretch b)
{
    /* Two single files are compared whatever they are called. */
    const bool are_single = first_file(a).count == a.count && first_file(b).count == b.count;
    while (a.count > 0 && b.count > 0) {
        const int order = are_single ? 0 : str_compare(a.items->placed.file, b.items->placed.file);
        if (order == 0)
            pair_file((struct stretch[SIDES]){first_file(a), first_file(b)});
        if (order <= 0)
            a = rest_of(a, first_file(a).count);
        if (order >= 0)
            b = rest_of(b, first_file(b).count);
    }
}

/* By name in the summary: its command, or NULL. */
static const struct command **index_by_name(const struct summary *summary, struct stretch all)
{
    const struct command **commands = xcalloc(summary->names.count, sizeof(struct command *));
    for (size_t i = 0; i < all.count; i++)
        commands[all.items[i].name] = &all.items[i];
    return commands;
}

static void rename_all(const struct summary *before, const struct summary *after,
                       const struct stretch all[SIDES], struct summary *aligned)
{
    *aligned = *before;
    aligned->column = xstrdup(before->column);
    aligned->names = (struct names){0};
    aligned->measures = NULL;
    aligned->capacity = 0;
    const struct command **old = index_by_name(before, all[BEFORE]);
    const struct command **new = index_by_name(after, all[AFTER]);
    struct buffer name = {0};
    for (name_id id = 0; id < before->names.count; id++) {
        const struct command *partner = old[id] ? old[id]->partner : NULL;
        buffer_set(&name, partner ? names_text(&after->names, partner->name)
                                  : names_text(&before->names, id));
        /* It has vanished, and another command has moved to its place. */
        const name_id taken = names_find(&after->names, buffer_str(&name));
        if (!partner && taken != NO_NAME && new[taken] && new[taken]->partner)
            buffer_add(&name, STR(" [baseline]"));
        summary_add(aligned, buffer_str(&name), before->measures[id]);
    }
    buffer_free(&name);
    free(old);
    free(new);
}

const struct summary *align_commands(const struct summary *before, const struct summary *after,
                                     struct summary *aligned)
{
    const struct stretch all[SIDES] = {commands_of(before), commands_of(after)};
    bool has_moved = false;
    if (all[BEFORE].count > 0 && all[AFTER].count > 0)
        pair_files(all[BEFORE], all[AFTER]);
    for (size_t i = 0; i < all[BEFORE].count && !has_moved; i++) {
        const struct command *command = &all[BEFORE].items[i];
        has_moved =
            command->partner && !str_equal(names_text(&before->names, command->name),
                                           names_text(&after->names, command->partner->name));
    }
    if (has_moved)
        rename_all(before, after, all, aligned);
    free(all[BEFORE].items);
    free(all[AFTER].items);
    return has_moved ? aligned : before;
}
