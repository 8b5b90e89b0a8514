#include "format/ghc/prof_tree.h"

#include <limits.h>
#include <stdlib.h>

#define UNREAD_FRAME "(not read)"
/*
 * Without -pa, the runtime leaves out the rows of its own cost centres, such as GC, but not those
 * of their callees. These count towards the header's totals, and are inherited by no row.
 */
#define HIDDEN_FRAME "(hidden)"

/* An open row. Shares are per mille, by PROF_TIME and PROF_ALLOC. */
struct prof_level {
    struct centre_frame frame;
    int64_t unexplained[2]; /* its inherited share, less its own and its callees' */
    int64_t uninherited[2]; /* what it and its callees have beyond that share */
    int64_t callees;
    bool is_stand_in; /* it has no row, and keeps its caller's account while it is open */
};

static void add_shares(const struct prof_tree *tree, struct parser *parser, const int64_t shares[2])
{
    const int64_t wholes[] = {prof_time(parser, &tree->totals, tree->totals.ticks),
                              tree->totals.bytes};
    for (size_t i = 0; i < 2 && !tree->layout.is_exact; i++) {
        const int64_t share = MIN(MAX(shares[i], 0), WHOLE_PER_MILLE);
        const int64_t rest = wholes[i] % WHOLE_PER_MILLE * share + WHOLE_PER_MILLE / 2;
        const int64_t cost = wholes[i] / WHOLE_PER_MILLE * share + rest / WHOLE_PER_MILLE;
        TELL(parser, add_cost, 0, i, (struct decimal){cost, 0});
    }
}

static void add_leaf(const struct prof_tree *tree, struct parser *parser, const char *name,
                     const int64_t shares[2])
{
    if (tree->layout.is_exact || MAX(shares[PROF_TIME], shares[PROF_ALLOC]) <= 0)
        return;
    TELL(parser, enter, 0, parser_frame(parser, str_of(name)), NO_NAME, 0);
    add_shares(tree, parser, shares);
    TELL(parser, leave, 0, 0);
}

static void note_missing_rows(struct prof_tree *tree, struct parser *parser, const char *sign)
{
    if (!tree->lacks_rows)
        parser_note(parser, NOTE_DAMAGE, "rows of the tree are missing: %s", sign);
    tree->lacks_rows = true;
}

/* Rounding explains half a unit for each figure. */
static bool is_explained(const struct prof_level *level)
{
    const int64_t most = MAX(level->unexplained[PROF_TIME], level->unexplained[PROF_ALLOC]);
    return most <= 0 || (level->callees > 0 && 2 * most <= level->callees + 2);
}

static bool has_room(const struct prof_level *level, const struct prof_row *row)
{
    const int64_t excess = MAX(row->inherited[PROF_TIME] - level->unexplained[PROF_TIME],
                               row->inherited[PROF_ALLOC] - level->unexplained[PROF_ALLOC]);
    return MAX(row->inherited[PROF_TIME], row->inherited[PROF_ALLOC]) == 0 ||
           2 * excess <= level->callees + 3;
}

/* Whether the rows so far have all of the program's cost. */
static bool is_whole(const struct prof_tree *tree)
{
    if (tree->layout.is_exact)
        return tree->has_rows && tree->totals.sums[PROF_TIME] == tree->totals.ticks &&
               tree->totals.sums[PROF_ALLOC] == tree->totals.bytes;
    for (size_t i = tree->depth; i-- > 0;) {
        const bool has_lent = i + 1 < tree->depth && tree->levels[i + 1].is_stand_in;
        if (!has_lent && !is_explained(&tree->levels[i]))
            return false;
    }
    return tree->has_rows;
}

static struct prof_level *enter_level(struct prof_tree *tree, struct parser *parser,
                                      struct centre_frame frame)
{
    TELL(parser, enter, 0, frame.name, frame.module, 0);
    RESERVE(tree->levels, tree->capacity, tree->depth + 1);
    tree->levels[tree->depth] = (struct prof_level){frame};
    return &tree->levels[tree->depth++];
}

/* Stands in for a row, so that its callees go to no other. */
static void enter_stand_in(struct prof_tree *tree, struct parser *parser, const char *name)
{
    struct prof_level *level = enter_level(
        tree, parser, (struct centre_frame){parser_frame(parser, str_of(name)), NO_NAME});
    level->is_stand_in = true;
    level->callees = tree->depth > 1 ? level[-1].callees : 0;
    for (size_t i = 0; i < 2; i++)
        level->unexplained[i] = tree->depth > 1 ? level[-1].unexplained[i] : WHOLE_PER_MILLE;
}

/* Many callees of "0.0" can add up to much, and that must not pass for the caller's own cost. */
static void leave_level(struct prof_tree *tree, struct parser *parser)
{
    const struct prof_level *level = &tree->levels[--tree->depth];
    struct prof_level *caller = tree->depth > 0 ? &tree->levels[tree->depth - 1] : NULL;
    if (!level->is_stand_in) {
        if (!tree->layout.is_exact && !is_explained(level))
            note_missing_rows(tree, parser, "a cost centre inherits more than its callees have");
        add_leaf(tree, parser, is_explained(level) ? "(rounding)" : UNREAD_FRAME,
                 level->unexplained);
    }
    if (caller) {
        int64_t shares[2];
        for (size_t i = 0; i < 2; i++) {
            shares[i] = level->uninherited[i];
            caller->uninherited[i] += level->uninherited[i];
            if (level->is_stand_in) {
                shares[i] += caller->unexplained[i] - level->unexplained[i];
                caller->unexplained[i] = level->unexplained[i];
            }
        }
        caller->callees = level->is_stand_in ? level->callees : caller->callees;
        add_shares(tree, parser, shares);
    } else if (!level->is_stand_in) {
        const int64_t unseen[] = {-level->uninherited[PROF_TIME], -level->uninherited[PROF_ALLOC]};
        add_leaf(tree, parser, HIDDEN_FRAME, unseen);
    }
    TELL(parser, leave, 0, 0);
}

static void leave_levels(struct prof_tree *tree, struct parser *parser, size_t depth)
{
    while (tree->depth > depth)
        leave_level(tree, parser);
}

/* A row that inherits less than it has itself is below a hidden one, whichever row came before. */
static void move_below_hidden(struct prof_tree *tree, struct parser *parser)
{
    const size_t depth = tree->depth;
    leave_levels(tree, parser, 1);
    enter_stand_in(tree, parser, HIDDEN_FRAME);
    while (tree->depth < depth)
        enter_level(tree, parser, tree->levels[tree->depth].frame);
}

/* The root has the whole, and owes the part that it does not inherit to hidden rows. */
static void charge_root(const struct prof_tree *tree, struct parser *parser,
                        const struct prof_row *row)
{
    const int64_t stated[] = {tree->totals.ticks, tree->totals.bytes};
    add_shares(tree, parser, (const int64_t[]){WHOLE_PER_MILLE, WHOLE_PER_MILLE});
    for (size_t i = 0; i < 2; i++)
        tree->levels[0].uninherited[i] = stated[i] > 0 ? row->inherited[i] - WHOLE_PER_MILLE : 0;
}

static struct prof_level *enter_row(struct prof_tree *tree, struct parser *parser,
                                    const struct prof_row *row)
{
    struct prof_level *level =
        enter_level(tree, parser, cost_centre_frame(&tree->places, parser, &row->centre));
    for (size_t i = 0; i < 2; i++) {
        level->unexplained[i] = MAX(row->inherited[i] - row->individual[i], 0);
        level->uninherited[i] = MAX(row->individual[i] - row->inherited[i], 0);
        if (tree->layout.is_exact)
            prof_add_exact(parser, &tree->totals, (enum prof_column)i, row->exact[i]);
    }
    return level;
}

/* The runtime counts its stacks, so a number beyond this is none of its own. */
enum { LARGEST_NUMBER = 1 << 27 };

static void mark_number(struct prof_tree *tree, int64_t number)
{
    if (number > LARGEST_NUMBER)
        return;
    RESERVE(tree->numbers, tree->number_capacity, (size_t)number / CHAR_BIT + 1);
    tree->numbers[number / CHAR_BIT] |= (uint8_t)(1U << number % CHAR_BIT);
}

static bool has_number(const struct prof_tree *tree, int64_t number)
{
    return (size_t)number / CHAR_BIT < tree->number_capacity &&
           tree->numbers[number / CHAR_BIT] & 1U << number % CHAR_BIT;
}

static void take_row(struct prof_tree *tree, struct parser *parser, struct prof_row *row)
{
    leave_levels(tree, parser, row->depth);
    if (tree->depth == 0 && row->depth > 0)
        note_missing_rows(tree, parser, "this one has no caller");
    while (tree->depth < row->depth)
        enter_stand_in(tree, parser, tree->lacks_rows ? UNREAD_FRAME : HIDDEN_FRAME);
    if (row->depth > 1 && !tree->levels[1].is_stand_in &&
        (row->individual[PROF_TIME] > row->inherited[PROF_TIME] ||
         row->individual[PROF_ALLOC] > row->inherited[PROF_ALLOC]))
        move_below_hidden(tree, parser);

    struct prof_level *caller = row->depth > 0 ? &tree->levels[row->depth - 1] : NULL;
    if (caller && !tree->layout.is_exact && !has_room(caller, row)) {
        note_missing_rows(tree, parser, "this one inherits more than its caller has");
        for (size_t i = 0; i < 2; i++) {
            row->inherited[i] = MIN(row->inherited[i], MAX(caller->unexplained[i], 0));
            row->individual[i] = MIN(row->individual[i], row->inherited[i]);
        }
    }
    for (size_t i = 0; caller && i < 2; i++)
        caller->unexplained[i] -= row->inherited[i];
    if (caller)
        caller->callees++;
    enter_row(tree, parser, row);
    prof_add_exact(parser, &tree->totals, PROF_ENTRIES, row->entries);
    if (row->depth > 0)
        add_shares(tree, parser, row->inherited);
    else
        charge_root(tree, parser, row);
    mark_number(tree, row->number);
    tree->has_rows = true;
    tree->is_ragged = tree->is_ragged || !row->is_aligned;
}

/* Without a label there is no indentation. Rows that are finished have no room left. */
static size_t depth_by_shares(const struct prof_tree *tree, const struct prof_row *row)
{
    size_t depth = tree->depth;
    while (depth > 1 && !has_room(&tree->levels[depth - 1], row))
        depth--;
    return depth;
}

static bool is_surplus(const struct prof_tree *tree, const struct prof_row *row)
{
    if (tree->depth == 0)
        return false;
    if (row->depth == 0 || (!row->is_aligned && !tree->is_ragged) || has_number(tree, row->number))
        return true;
    return tree->layout.is_exact ? row->exact[PROF_TIME] > 0 || row->exact[PROF_ALLOC] > 0
                                 : !has_room(&tree->levels[MIN(row->depth, tree->depth) - 1], row);
}

/* Two runs that write one file leave the end of the longer report, from the middle of a row on. */
static bool starts_leftovers(const struct prof_tree *tree, struct str line,
                             const struct prof_row *row)
{
    struct prof_layout layout;
    const bool is_foreign =
        row ? is_surplus(tree, row)
            : prof_read_heading(line, &layout) ||
                  (line.length < tree->row_length && is_digit(line.at[line.length - 1]));
    return is_foreign && is_whole(tree);
}

void prof_tree_read(struct prof_tree *tree, struct parser *parser, struct str line)
{
    struct prof_row row;
    if (tree->is_over)
        return;
    if (parser->line_is_cut) {
        /* Its last number may have lost digits. */
        parser_skip(parser, line);
        tree->lacks_rows = true;
        return;
    }
    const bool is_row = prof_read_row(line, &tree->layout, &row);
    if (is_row && row.centre.label.length == 0)
        row.depth = depth_by_shares(tree, &row);
    if (row.depth >= MAX_DEPTH) {
        parser_fail_depth(parser);
    } else if (starts_leftovers(tree, line, is_row ? &row : NULL)) {
        parser_note(parser, NOTE_WARNING,
                    "the tree is complete, and the rows from here on are left out; they seem to be "
                    "left over from an earlier, longer report in the same file");
        tree->is_over = true;
    } else if (is_row) {
        take_row(tree, parser, &row);
        tree->row_length = line.length;
    } else {
        parser_skip(parser, line);
        if (row.depth > 0 && row.depth <= tree->depth) {
            leave_levels(tree, parser, row.depth);
            enter_stand_in(tree, parser, UNREAD_FRAME);
        }
    }
}

void prof_tree_read_flat(struct prof_tree *tree, struct parser *parser, struct str rows)
{
    int64_t rest[] = {WHOLE_PER_MILLE, WHOLE_PER_MILLE};
    for (struct prof_row row; prof_read_row(str_cut(&rows, '\n'), &tree->layout, &row);) {
        for (size_t i = 0; i < 2; i++) {
            row.inherited[i] = row.individual[i] = MIN(row.individual[i], rest[i]);
            rest[i] -= row.individual[i];
        }
        enter_row(tree, parser, &row);
        add_shares(tree, parser, row.individual);
        leave_level(tree, parser);
    }
    add_leaf(tree, parser, "(others)", rest);
    const int64_t ticks = tree->totals.ticks - tree->totals.sums[PROF_TIME];
    const int64_t bytes = tree->totals.bytes - tree->totals.sums[PROF_ALLOC];
    if (tree->layout.is_exact && MAX(ticks, bytes) > 0) {
        TELL(parser, enter, 0, parser_frame(parser, STR("(others)")), NO_NAME, 0);
        prof_add_exact(parser, &tree->totals, PROF_TIME, MAX(ticks, 0));
        prof_add_exact(parser, &tree->totals, PROF_ALLOC, MAX(bytes, 0));
        TELL(parser, leave, 0, 0);
    }
}

void prof_tree_end(struct prof_tree *tree, struct parser *parser)
{
    leave_levels(tree, parser, 0);
    if (tree->layout.is_exact)
        prof_check_sums(parser, &tree->totals);
}

void prof_tree_free(struct prof_tree *tree)
{
    centre_places_free(&tree->places);
    free(tree->numbers);
    free(tree->levels);
}
