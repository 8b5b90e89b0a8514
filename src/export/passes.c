/* OxCaml's CSV of passes, from any tree. What is neither time nor size becomes a counter. */
#include "base/utf8.h"
#include "export/export.h"
#include "export/path_walk.h"

enum field { TIME, ALLOC, TOP_HEAP, COUNTERS };

struct source {
    struct tree *tree; /* the trees of one profile have the same nodes */
    const char *name;
    enum field field;
};

/* Nothing is quoted, a comma ends a field, and a slash ends a name unless it is in the file's. */
static void add_plain(struct buffer *out, struct str name, const char *forbidden)
{
    const size_t start = out->length;
    utf8_add_safe(out, str_trim(name).length > 0 ? str_trim(name) : STR("(unnamed)"));
    buffer_replace(out, start, forbidden, '_');
}

static void add_name(struct buffer *path, struct str name, size_t depth)
{
    const bool is_file =
        depth == 1 && str_has(name, "/") && !str_has(name, "//") && !str_ends(str_trim(name), "/");
    if (depth > 1)
        buffer_add_char(path, '/');
    else
        buffer_add(path, is_file                               ? STR("file=")
                         : starts_like_formula(str_trim(name)) ? STR("'")
                                                               : STR(""));
    add_plain(path, name, is_file ? ",\"" : ",\"/");
    if (is_file)
        buffer_add_char(path, '/');
}

static struct label seconds_field(const struct tree *tree, int64_t microseconds)
{
    struct label number = format_decimal((struct decimal){microseconds, tree->places + 6});
    const char *point = strchr(number.text, '.');
    const size_t places = point ? strlen(point + 1) : 0;
    return label_printf("%s%s%.*ss", number.text, point ? "" : ".", (int)(3 - MIN(places, 3)),
                        "000");
}

static void add_field(struct buffer *out, const struct source *sources, size_t count,
                      enum field field, uint32_t node)
{
    const char *opening = "[";
    buffer_add_char(out, ',');
    for (size_t i = 0; i < count; i++) {
        const struct tree *tree = sources[i].tree;
        const int64_t amount = field == COUNTERS ? tree->nodes[node].self : tree->nodes[node].total;
        const struct label number = format_decimal((struct decimal){amount, tree->places});
        if (sources[i].field != field || (amount == 0 && field != TIME))
            continue;
        if (field == COUNTERS) {
            buffer_add(out, str_of(opening));
            add_plain(out, str_of(sources[i].name), ",;=[]\"");
            buffer_printf(out, " = %s", number.text);
            opening = "; ";
        } else {
            buffer_printf(out, "%s%s",
                          field == TIME ? seconds_field(tree, amount).text : number.text,
                          field == TIME ? "" : "B");
        }
    }
    if (*opening == ';')
        buffer_add_char(out, ']');
}

static enum field field_for(const struct column_spec *spec, const bool *is_taken)
{
    const enum field field = spec->unit == UNIT_MICROSECONDS       ? TIME
                             : spec->unit != UNIT_BYTES            ? COUNTERS
                             : strcmp(spec->name, "top-heap") == 0 ? TOP_HEAP
                                                                   : ALLOC;
    return is_taken[field] ? COUNTERS : field;
}

/* The chosen columns; without a choice, all of them. */
static size_t choose_sources(struct query *query, struct source *sources, bool *is_taken)
{
    const bool is_chosen = query->view->columns.count > 0;
    size_t count = 0;
    for (size_t i = 0; i < (is_chosen ? query->column_count : query->run->column_count); i++) {
        const size_t index = is_chosen ? query->columns[i] : i;
        const struct column *column = query->run->columns[index];
        if (!column_is_tree(column) || column->spec.hidden)
            continue;
        const struct source source = {query_new_tree(query, index), column->spec.name,
                                      field_for(&column->spec, is_taken)};
        if (count > 0 && source.tree->count != sources[0].tree->count) {
            tree_free(source.tree);
            continue;
        }
        if (source.field == COUNTERS)
            tree_fit(source.tree);
        is_taken[source.field] = true;
        sources[count++] = source;
    }
    return count;
}

static void write_passes(const struct export_job *job)
{
    static const char *const titles[] = {"time", "alloc", "top-heap", "counters"};
    struct buffer *out = &job->file->text;
    struct source sources[MAX_COLUMNS] = {{0}};
    bool is_taken[COUNT_OF(titles)] = {false};
    const size_t count = choose_sources(job->query, sources, is_taken);

    buffer_add(out, STR("pass name"));
    for (enum field field = TIME; field <= COUNTERS; field++) {
        if (is_taken[field])
            buffer_printf(out, ",%s", titles[field]);
    }
    buffer_add_char(out, '\n');
    for (struct path_walk walk = {.tree = sources[0].tree, .add_name = add_name};
         path_walk_next(&walk);) {
        buffer_add(out, buffer_str(&walk.path));
        for (enum field field = TIME; field <= COUNTERS; field++) {
            if (is_taken[field])
                add_field(out, sources, count, field, walk.node);
        }
        buffer_add_char(out, '\n');
        outfile_flush_if_full(job->file);
    }
    for (size_t i = 0; i < count; i++)
        tree_free(sources[i].tree);
}

const struct exporter passes_exporter = {
    .name = "passes",
    .write = write_passes,
    .accepts = query_is_tree,
};
