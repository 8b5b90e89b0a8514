#include "model/headers.h"

#include <stdlib.h>

bool header_is_system(struct str path)
{
    /* A project may itself lie under /usr/src or /opt. */
    static const char *const marks[] = {
        "/usr/include/",   "/usr/lib/",    "/usr/lib64/", "/usr/local/include/", "/usr/local/lib/",
        "/include/c++/",   "/lib/clang/",  "/lib/gcc/",   "/nix/store/",         "/gnu/store/",
        "/sysroot/",       ".sdk/",        "/.conan",     "/vcpkg_installed/",   "/homebrew/",
        "/site-packages/", "Program Files"};
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        if (str_has(path, marks[i]))
            return true;
    }
    return str_starts(path, "<");
}

void header_add_short_name(struct buffer *text, struct str path)
{
    const char *root = header_is_system(path) ? str_find(path, STR("/include/")) : NULL;
    if (!root) {
        buffer_add(text, str_from(path, str_find_last(path, '/')
                                            ? (size_t)(str_find_last(path, '/') + 1 - path.at)
                                            : 0));
        return;
    }
    path = str_between(root + strlen("/include/"), str_end(path));
    struct str rest = path;
    if (str_has(str_cut(&rest, '/'), "-linux-"))
        path = rest;
    if (str_take(&path, "c++/"))
        str_cut(&path, '/');
    buffer_printf(text, "<%.*s>", STR_ARG(path));
}

/* The inclusions of one header that come through the same other headers. */
struct way {
    size_t header; /* its index in the list */
    int64_t total;
    size_t count;
    uint32_t costliest; /* node */
};

static enum frame_kind kind_of(const struct tree *tree, uint32_t node)
{
    return frame_kind_of(tree->names, tree->nodes[node].name, tree->nodes[node].class);
}

static void write_key(const struct tree *tree, uint32_t node, struct buffer *key)
{
    buffer_truncate(key, 0);
    for (; node != TREE_ROOT; node = tree->nodes[node].parent) {
        if (kind_of(tree, node) == FRAME_HEADER)
            buffer_add(key, (struct str){(const char *)&tree->nodes[node].name, sizeof(name_id)});
    }
}

static char *describe(const struct tree *tree, const struct way *way, size_t way_count)
{
    struct buffer text = {0};
    for (uint32_t node = tree->nodes[way->costliest].parent; node != TREE_ROOT;
         node = tree->nodes[node].parent) {
        const enum frame_kind kind = kind_of(tree, node);
        if (kind != FRAME_HEADER && kind != FRAME_FILE)
            continue;
        buffer_separate(&text, " from ");
        if (kind == FRAME_HEADER)
            header_add_short_name(&text, tree_name(tree, node));
        else
            buffer_add(&text, tree_name(tree, node));
        if (kind == FRAME_FILE && way->count > 1)
            buffer_printf(&text, " and %zu more", way->count - 1);
    }
    if (text.length > 0 && way_count > 1)
        buffer_printf(&text, ", and in %s", format_plural(way_count - 1, "other way").text);
    return text.bytes;
}

static void choose_chain(const struct tree *tree, const struct way *ways, size_t count,
                         size_t header, struct compile_cost *cost)
{
    const struct way *best = NULL;
    size_t way_count = 0;
    for (size_t i = 0; i < count; i++) {
        way_count += ways[i].header == header;
        if (ways[i].header == header && (!best || ways[i].total > best->total))
            best = &ways[i];
    }
    cost->chain = best ? describe(tree, best, way_count) : NULL;
}

void headers_find_chains(const struct tree *tree, struct compile_list *list)
{
    if (list->count == 0)
        return;
    size_t *index_after = xcalloc(tree->names->count, sizeof *index_after);
    for (size_t i = 0; i < list->count; i++)
        index_after[list->items[i].frame.name] = i + 1;
    struct names keys = {0};
    struct buffer key = {0};
    struct way *ways = NULL;
    size_t capacity = 0;
    for (uint32_t at = 1; at < tree->count; at++) {
        const struct node *node = &tree->nodes[at];
        if (node->is_thread || index_after[node->name] == 0)
            continue;
        write_key(tree, at, &key);
        const name_id id = names_intern(&keys, buffer_str(&key));
        RESERVE(ways, capacity, (size_t)id + 1);
        struct way *way = &ways[id];
        const bool is_costliest =
            way->count == 0 || node->total > tree->nodes[way->costliest].total;
        *way = (struct way){index_after[node->name] - 1, add_saturating(way->total, node->total),
                            way->count + 1, is_costliest ? at : way->costliest};
    }
    for (size_t i = 0; ways && i < list->count; i++)
        choose_chain(tree, ways, keys.count, i, &list->items[i]);
    free(ways);
    free(index_after);
    buffer_free(&key);
    names_free(&keys);
}
