/* Collapsed stacks for flamegraph.pl and speedscope, from a tree or a heap's peak sample. */
#include "base/utf8.h"
#include "export/export.h"
#include "export/path_walk.h"

static bool has_stacks(const struct query *query)
{
    return query_is_tree(query) || query_has_bands(query);
}

static void add_name(struct buffer *path, struct str name, size_t depth)
{
    if (depth > 1)
        buffer_add_char(path, ';');
    const size_t start = path->length;
    utf8_add_safe(path, str_trim(name).length > 0 ? str_trim(name) : STR("(unnamed)"));
    buffer_replace(path, start, ";", ':');

    /* flamegraph.pl would read "OfNat Nat 1 500" as a difference of two counts, and "# a" is a
     * comment. */
    struct str before = str_from(buffer_str(path), start);
    const struct str last = str_last_word(&before);
    struct decimal number;
    if (before.length > 0 && parse_decimal(last, &number) != NUMBER_BAD)
        path->bytes[last.at - 1 - path->bytes] = '_';
    if (str_starts(buffer_str(path), "# "))
        path->bytes[1] = '_';
}

static void write_folded(const struct export_job *job)
{
    struct tree *tree = query_new_tree(job->query, job->query->columns[0]);
    tree_fit(tree);
    /* speedscope skips fractions, so times are rounded, with the remainder carried on. */
    const int places = tree->unit == UNIT_MICROSECONDS ? 0 : tree->places;
    int64_t sum = 0;
    int64_t written = 0;
    for (struct path_walk walk = {.tree = tree, .add_name = add_name}; path_walk_next(&walk);) {
        int64_t due = sum = add_saturating(sum, tree->nodes[walk.node].self);
        rescale_digits(&due, tree->places, places);
        if (due == written)
            continue;
        buffer_add(&job->file->text, buffer_str(&walk.path));
        buffer_printf(&job->file->text, " %s\n",
                      format_decimal((struct decimal){due - written, places}).text);
        written = due;
        outfile_flush_if_full(job->file);
    }
    tree_free(tree);
}

const struct exporter folded_exporter = {
    .name = "folded",
    .write = write_folded,
    .accepts = has_stacks,
    .needs_journal = true,
    .joins_inputs = true,
};
