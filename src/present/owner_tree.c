#include "present/owner_tree.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "present/caption.h"
#include "present/owner_notes.h"
#include "present/owner_parts.h"

/* Siblings that each have less than this share of their parent are gathered in one row. */
#define SMALL_SHARE 0.005
/* A frame that has this share of its thread joins the thread's row. */
#define MAIN_FRAME_SHARE 0.9
enum { FEWEST_GATHERED = 3 };

struct builder {
    struct owner_tree tree;
    const struct owner_paths *paths;
    struct owner_parts parts;
    uint32_t *row_of_part;
    struct names ids; /* numbered as the rows are */
};

static struct str bytes_of(const uint64_t *id)
{
    return (struct str){(const char *)id, sizeof *id};
}

/* Finds or adds it. */
static uint32_t row_with_id(struct builder *builder, uint64_t id, uint32_t parent)
{
    struct owner_tree *tree = &builder->tree;
    const name_id index = names_intern(&builder->ids, bytes_of(&id));
    if (index == tree->count) {
        RESERVE(tree->rows, tree->capacity, tree->count + 1);
        tree->rows[tree->count++] = (struct owner_row){id, parent};
    }
    return index;
}

/* One owner can begin in several places. */
static uint32_t new_row(struct builder *builder, uint64_t id, uint32_t parent)
{
    if (names_find(&builder->ids, bytes_of(&id)) != NO_NAME)
        id = JOB_HASH(id, builder->tree.rows[parent].id);
    while (names_find(&builder->ids, bytes_of(&id)) != NO_NAME)
        id = JOB_HASH(id, builder->tree.count);
    return row_with_id(builder, id, parent);
}

/* A field joins the name of its record, as in a finding's path. */
static void add_step(const struct builder *builder, struct owner_row *row,
                     const struct owner_part *part)
{
    if (row->steps.count > 0 && part->field.length > 0) {
        char **record = &row->steps.items[row->steps.count - 1];
        char *joined =
            xformat("%s%s%s", *record, str_starts(part->field, "[") ? "" : ".", part->field.at);
        free(*record);
        *record = joined;
    }
    words_add(&row->steps, part->name);
    row->first_step = row->steps.count == 1 ? part->step : row->first_step;
    row->last_step = part->step;
    const struct line_place place = step_place(builder->paths, part->step);
    /* A field's line says most. Among frames, the innermost does. */
    if (place.line > 0 &&
        (row->place.line == 0 || builder->paths->steps[part->step].kind == STEP_FRAME))
        row->place = place;
}

/* A row that has passed a fork on its way to a frame has the other branches as its children. */
static bool has_fork(const struct builder *builder, uint32_t last)
{
    const struct owner_part *parts = builder->parts.items;
    for (uint32_t at = last; builder->row_of_part[at] == builder->row_of_part[last];
         at = parts[at].parent) {
        if (parts[at].child_count > 1)
            return true;
    }
    return false;
}

static bool joins_parent(const struct builder *builder, uint32_t index)
{
    const struct owner_part *part = &builder->parts.items[index];
    const struct owner_part *parent = &builder->parts.items[part->parent];
    const struct path_step *step = &builder->paths->steps[part->step];
    if (owner_part_begins_owner(&builder->parts, index) || parent->largest_child != index)
        return false;
    /* Each caller has its own row, and so its own line. */
    if (builder->tree.is_of_callers && builder->tree.is_inverted)
        return false;
    if (step->kind == STEP_FRAME)
        return (double)part->retained.bytes >= MAIN_FRAME_SHARE * (double)parent->retained.bytes;
    const bool is_record_of_root = builder->paths->steps[parent->step].kind != STEP_OBJECT &&
                                   step->flags & STEP_IS_RECORD && part->child_count > 1;
    return !has_fork(builder, part->parent) && parent->entries <= 1 && !is_record_of_root &&
           !(step->flags & STEP_IS_REST);
}

static void add_paths(struct builder *builder)
{
    for (uint32_t i = 1; i < builder->parts.count; i++) {
        const struct owner_part *part = &builder->parts.items[i];
        const uint32_t above = builder->row_of_part[part->parent];
        builder->row_of_part[i] =
            joins_parent(builder, i) ? above : new_row(builder, part->id, above);
        struct owner_row *row = &builder->tree.rows[builder->row_of_part[i]];
        if (row->steps.count == 0) {
            buffer_add(&row->lead, part->field);
            row->owner = part->owned >= part->retained.bytes / 2 ? part->owner : NO_TEXT;
            row->begins_owner = owner_part_begins_owner(&builder->parts, i);
            row->retained = part->retained;
            row->shared = MIN(part->shared, part->retained.bytes);
        }
        add_step(builder, row, part);
        if (part->entries > 1)
            row->count = label_printf("%s %s", format_grouped((uint64_t)part->entries).text,
                                      part->type->role == TYPE_TABLE ? "entries" : "items");
    }
}

static void count_threads(struct builder *builder, const struct snapshot *snapshot)
{
    int64_t *counts = xcalloc(builder->tree.count, sizeof *counts);
    for (size_t i = 0; i < snapshot->thread_count; i++) {
        const struct thread_group *group = &snapshot->threads[i];
        const uint32_t row = builder->tree.row_of_holding[snapshot_find(snapshot, group->root)];
        counts[row] = add_saturating(counts[row], group->count);
    }
    for (size_t row = 1; row < builder->tree.count; row++) {
        char **root = builder->tree.rows[row].steps.items;
        struct str name = str_of(*root);
        if (counts[row] < 2 || !str_starts(str_word(&name), "thread"))
            continue;
        char *counted = xformat("%s %.*s", format_plural((uint64_t)counts[row], "thread").text,
                                STR_ARG(str_trim(name)));
        free(*root);
        *root = counted;
    }
    free(counts);
}

static uint64_t kind_id(const struct owner_part *part)
{
    return JOB_HASH(hash_bytes(part->name), 0);
}

static uint64_t holder_id(const struct owner_part *part, const struct owner_paths *paths)
{
    return JOB_HASH(kind_id(part), hash_bytes(owner_paths_text(paths, part->owner)));
}

/* The way from the owner to the objects. A root's name is the owner's, and is not told again. */
static void describe_holder(const struct builder *builder, struct owner_row *row, uint32_t part)
{
    const struct owner_parts *parts = &builder->parts;
    uint32_t chain[MAX_PATH_STEPS] = {part};
    size_t length = 1;
    for (; length < MAX_PATH_STEPS && !owner_part_begins_owner(parts, chain[length - 1]); length++)
        chain[length] = parts->items[chain[length - 1]].parent;
    row->owner = parts->items[part].owner;
    row->begins_owner = true;
    buffer_set(&row->lead, owner_paths_text(builder->paths, row->owner));
    words_free(&row->steps);
    row->place = (struct line_place){0};
    length -= length > 1 && parts->items[chain[length - 1]].parent == 0;
    while (length > 0)
        add_step(builder, row, &parts->items[chain[--length]]);
    /* The row above has told the kind. */
    if (row->steps.count > 1) {
        free(row->steps.items[--row->steps.count]);
        row->steps.items[row->steps.count] = NULL;
    }
}

static void add_kinds(struct builder *builder)
{
    const struct owner_parts *parts = &builder->parts;
    uint32_t *largest = xcalloc(2 * parts->count, sizeof *largest); /* a part, by row */
    for (uint32_t i = 1; i < parts->count; i++) {
        const struct owner_part *part = &parts->items[i];
        if (part->own.bytes == 0)
            continue;
        const uint32_t kind = row_with_id(builder, kind_id(part), TOP_ROW);
        builder->row_of_part[i] = row_with_id(builder, holder_id(part, builder->paths), kind);
        for (uint32_t row = builder->row_of_part[i]; row; row = builder->tree.rows[row].parent) {
            owner_sums_add(&builder->tree.rows[row].retained, part->own);
            if (largest[row] == 0 || part->own.bytes > parts->items[largest[row]].own.bytes)
                largest[row] = i;
        }
    }
    for (size_t i = 1; i < builder->tree.count; i++) {
        struct owner_row *row = &builder->tree.rows[i];
        if (row->parent != TOP_ROW) {
            describe_holder(builder, row, largest[i]);
        } else {
            words_add(&row->steps, parts->items[largest[i]].name);
            row->first_step = row->last_step = parts->items[largest[i]].step;
        }
    }
    free(largest);
}

/* Kinds and owners are names, which need no keys to be found again. */
static void add_kinds_before(struct builder *builder, struct query *query)
{
    const struct owner_paths *paths;
    const struct snapshot *earlier = query_earlier_snapshot(query, &paths);
    struct owner_parts parts = owner_parts_new(earlier, paths, NULL);
    for (size_t i = 1; i < parts.count; i++) {
        const uint64_t ids[] = {kind_id(&parts.items[i]), holder_id(&parts.items[i], paths)};
        for (size_t j = 0; j < COUNT_OF(ids); j++) {
            const name_id row = names_find(&builder->ids, bytes_of(&ids[j]));
            if (row != NO_NAME)
                owner_sums_add(&builder->tree.rows[row].retained,
                               (struct owner_sums){.before = parts.items[i].own.bytes});
        }
    }
    owner_parts_free(&parts);
}

static bool is_small(const struct owner_tree *tree, size_t index)
{
    const struct owner_row *row = &tree->rows[index];
    return MAX(owner_row_weight(row), (double)row->retained.before) <
           SMALL_SHARE * owner_row_weight(&tree->rows[row->parent]);
}

static void gather_small_rows(struct builder *builder)
{
    struct owner_tree *tree = &builder->tree;
    const size_t count = tree->count;
    uint32_t *small_children = xcalloc(count, sizeof *small_children);
    for (size_t i = 1; i < count; i++)
        small_children[tree->rows[i].parent] += is_small(tree, i);
    for (size_t i = 1; i < count; i++) {
        const uint32_t parent = tree->rows[i].parent;
        if (small_children[parent] < FEWEST_GATHERED || !is_small(tree, i))
            continue;
        const uint32_t rest = row_with_id(builder, JOB_HASH(tree->rows[parent].id, 1), parent);
        if (tree->rows[rest].steps.count == 0)
            words_take(&tree->rows[rest].steps,
                       xformat("%s smaller", format_grouped(small_children[parent]).text));
        owner_sums_add(&tree->rows[rest].retained, tree->rows[i].retained);
        tree->rows[i].parent = rest;
    }
    free(small_children);
}

struct ranked_row {
    double score;
    uint32_t index;
};

static int lowest_first(const void *left, const void *right)
{
    const struct ranked_row *a = left;
    const struct ranked_row *b = right;
    return a->score != b->score ? ORDER(a->score, b->score) : ORDER(b->index, a->index);
}

static void link_rows(struct owner_tree *tree, bool is_by_change)
{
    struct ranked_row *ranked = xcalloc(tree->count, sizeof *ranked);
    for (uint32_t i = 1; i < tree->count; i++) {
        const struct owner_row *row = &tree->rows[i];
        const double score = is_by_change ? (double)owner_row_change(row) : owner_row_weight(row);
        ranked[i] = (struct ranked_row){row->last_step == TOP_STEP ? -INFINITY : score, i};
    }
    sort_array(ranked + 1, tree->count - 1, sizeof *ranked, lowest_first);
    for (size_t i = 1; i < tree->count; i++) {
        struct owner_row *row = &tree->rows[ranked[i].index];
        row->next_sibling = tree->rows[row->parent].first_child;
        tree->rows[row->parent].first_child = ranked[i].index;
    }
    free(ranked);
}

struct owner_tree owner_tree_new(struct query *query)
{
    const struct snapshot *snapshot = query_owners(query);
    const int64_t *before = query_owners_before(query);
    const bool is_of_callers = query_shows_callers(query);
    const bool is_by_kind = query->view->is_inverted && !is_of_callers;
    struct builder builder = {
        {.has_change = before != NULL,
         .is_inverted = query->view->is_inverted,
         .is_of_callers = is_of_callers},
        query_paths(query),
        owner_parts_new(snapshot, query_paths(query), is_by_kind ? NULL : before),
    };
    struct owner_tree *tree = &builder.tree;
    builder.row_of_part = xcalloc(builder.parts.count, sizeof *builder.row_of_part);
    row_with_id(&builder, tree->is_inverted, TOP_ROW);
    tree->rows[TOP_ROW].retained = builder.parts.items[0].retained;
    if (is_by_kind)
        add_kinds(&builder);
    else
        add_paths(&builder);
    tree->row_of_holding = xcalloc(snapshot->holding_count, sizeof *tree->row_of_holding);
    for (size_t i = 0; i < snapshot->holding_count; i++)
        tree->row_of_holding[i] = builder.row_of_part[builder.parts.of_holding[i]];
    if (!is_by_kind)
        count_threads(&builder, snapshot);
    else if (before)
        add_kinds_before(&builder, query);
    gather_small_rows(&builder);
    link_rows(tree, query->view->order == SORT_GROWTH);
    owner_parts_free(&builder.parts);
    names_free(&builder.ids);
    free(builder.row_of_part);
    return builder.tree;
}

void owner_tree_free(struct owner_tree *tree)
{
    for (size_t i = 0; i < tree->count; i++) {
        buffer_free(&tree->rows[i].lead);
        words_free(&tree->rows[i].steps);
    }
    free(tree->rows);
    free(tree->row_of_holding);
    *tree = (struct owner_tree){0};
}

void owner_row_write_steps(const struct owner_row *row, int width, bool is_ascii,
                           struct buffer *text)
{
    const char *separator = is_ascii ? " > " : " \u203A ";
    const char *ellipsis = is_ascii ? "~" : "\u2026";
    const struct words *steps = &row->steps;
    struct buffer all = {0};
    for (size_t left_out = 0; left_out == 0 || left_out + 1 < steps->count; left_out++) {
        buffer_set(&all, str_of(steps->items[0]));
        if (left_out > 0)
            buffer_printf(&all, "%s%s", separator, ellipsis);
        for (size_t i = 1 + left_out; i < steps->count; i++)
            buffer_printf(&all, "%s%s", separator, steps->items[i]);
        if (utf8_width(buffer_str(&all), width) <= width)
            break;
    }
    const int used = utf8_width(buffer_str(&all), width);
    if (used <= width)
        buffer_add(text, buffer_str(&all));
    else if (width > 1 && (row->begins_owner && row->lead.length == 0))
        buffer_printf(text, "%.*s%s", STR_ARG(utf8_head(buffer_str(&all), width - 1)), ellipsis);
    else if (width > 1)
        caption_shorten(str_of(steps->items[steps->count - 1]), width, ellipsis, text);
    if (*row->count.text && used + (int)strlen(", ") + (int)strlen(row->count.text) <= width)
        buffer_printf(text, ", %s", row->count.text);
    buffer_free(&all);
}
