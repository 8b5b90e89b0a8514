#include "ghc/source/project.h"

#include <stdlib.h>

#include "base/bounds.h"
#include "base/system.h"
#include "ghc/source/module.h"

/* The directory may be a home or the root, so both the search and the reading have an end. */
enum { MOST_ENTRIES = 20000, LARGEST_FILE = 2 * MIB, MOST_BYTES_READ = 64 * MIB };

struct project_file {
    name_id base_name;   /* without ".hs" */
    name_id module_name; /* NO_NAME until it has been read */
    bool is_left_out;    /* it is not Haskell, or cannot be read */
    struct source_module *module;
};

static bool read_within_limit(struct project *project, const char *path, struct buffer *content)
{
    const bool is_read = project->bytes_left > 0 && source_file_read(path, LARGEST_FILE, content);
    project->bytes_left -= MIN(content->length, project->bytes_left);
    return is_read;
}

static bool is_build_file(struct str name)
{
    return str_ends(name, ".cabal") || str_starts(name, "cabal.project") ||
           str_is(name, "package.yaml") || str_is(name, "stack.yaml") || str_is(name, "Makefile");
}

/* The first "name:" at the margin of a package.yaml. Empty if there is none. */
static struct str hpack_name(struct str text)
{
    while (text.length > 0) {
        struct str line = str_cut(&text, '\n');
        if (!str_take(&line, "name:"))
            continue;
        str_take_end(&line, "\r");
        const struct str name = str_word(&line);
        const bool is_quoted = str_starts(name, "\"") || str_starts(name, "'");
        return is_quoted ? str_from(str_head(name, name.length - 1), 1) : name;
    }
    return text;
}

static void read_build_file(struct project *project, const char *path)
{
    struct buffer content = {0};
    struct str name = path_base_name(path);
    const bool is_read = read_within_limit(project, path, &content);
    if (str_take_end(&name, ".cabal"))
        names_intern(&project->packages, name);
    else if (is_read && str_is(name, "package.yaml"))
        names_intern(&project->packages, hpack_name(buffer_str(&content)));
    if (is_read && str_has(buffer_str(&content), "-funbox-strict-fields"))
        words_add(&project->unboxing_directories,
                  str_between(path + strlen(project->list.root), path_base_name(path).at));
    buffer_free(&content);
}

bool project_may_unbox(const struct project *project, const struct source_module *module)
{
    for (size_t i = 0; i < project->unboxing_directories.count; i++) {
        if (str_starts(str_of(module->file), project->unboxing_directories.items[i]))
            return true;
    }
    return false;
}

struct project *project_open(const char *directory)
{
    struct project *project = xcalloc(1, sizeof *project);
    project->list = source_list_search(directory, "", MOST_ENTRIES);
    project->files = xcalloc(project->list.paths.count + 1, sizeof *project->files);
    project->bytes_left = MOST_BYTES_READ;
    for (size_t i = 0; i < project->list.paths.count; i++) {
        struct str name = path_base_name(project->list.paths.items[i]);
        if (is_build_file(name))
            read_build_file(project, project->list.paths.items[i]);
        project->files[i].is_left_out = !str_take_end(&name, ".hs");
        project->files[i].base_name = names_intern(&project->names, name);
        project->files[i].module_name = NO_NAME;
    }
    return project;
}

void project_free(struct project *project)
{
    if (!project)
        return;
    for (size_t i = 0; i < project->list.paths.count; i++)
        module_free(project->files[i].module);
    for (size_t i = 0; i < project->module_names.count; i++)
        free(project->module_sets[i].modules);
    free(project->files);
    free(project->module_sets);
    free(project->file_modules);
    names_free(&project->names);
    names_free(&project->packages);
    names_free(&project->module_names);
    names_free(&project->file_names);
    words_free(&project->unboxing_directories);
    source_list_free(&project->list);
    free(project);
}

static bool is_wanted(const struct project_file *file, name_id wanted)
{
    return wanted == NO_NAME || file->module_name == NO_NAME || file->module_name == wanted;
}

/* Parses the file if it is the wanted module, or in any case for NO_NAME. False past the limit. */
static bool load(struct project *project, size_t index, name_id wanted)
{
    struct project_file *file = &project->files[index];
    if (file->module || file->is_left_out || !is_wanted(file, wanted))
        return true;
    if (project->bytes_left == 0)
        return false;
    const char *path = project->list.paths.items[index];
    struct buffer source = {0};
    file->is_left_out = !read_within_limit(project, path, &source);
    if (!file->is_left_out) {
        file->module_name = names_intern(&project->names, module_name(buffer_str(&source)));
        if (is_wanted(file, wanted))
            file->module = module_parse(buffer_str(&source), path + strlen(project->list.root),
                                        &project->names);
    }
    buffer_free(&source);
    return true;
}

/* Main may be in a file of any name, and every program has one, so all files must have been seen.
 */
static struct module_set find_modules(struct project *project, struct str name)
{
    const bool is_main = str_is(name, "Main");
    const char *dot = str_find_last(name, '.');
    const name_id base_name =
        names_find(&project->names, dot ? str_between(dot + 1, str_end(name)) : name);
    struct module_set set = {0};
    if (is_main ? !project->list.is_complete : base_name == NO_NAME)
        return set;
    const name_id wanted = names_intern(&project->names, name);
    for (size_t i = 0; i < project->list.paths.count; i++) {
        const struct project_file *file = &project->files[i];
        if (!is_main && file->base_name != base_name)
            continue;
        if (!load(project, i, wanted)) {
            set.count = 0;
            break;
        }
        if (file->module && file->module_name == wanted) {
            RESERVE(set.modules, set.capacity, set.count + 1);
            set.modules[set.count++] = file->module;
        }
    }
    return set;
}

struct module_set project_modules(struct project *project, struct str name)
{
    const size_t known = project->module_names.count;
    const name_id id = names_intern(&project->module_names, name);
    if (id == known) {
        RESERVE(project->module_sets, project->module_set_capacity, known + 1);
        project->module_sets[id] = find_modules(project, name);
    }
    return project->module_sets[id];
}

static const struct source_module *find_file(struct project *project, struct str name)
{
    char *path = source_list_find(&project->list, name);
    const struct source_module *module = NULL;
    for (size_t i = 0; path && i < project->list.paths.count; i++) {
        if (strcmp(path, project->list.paths.items[i]) == 0 && load(project, i, NO_NAME))
            module = project->files[i].module;
    }
    free(path);
    return module;
}

const struct source_module *project_file(struct project *project, struct str name)
{
    const size_t known = project->file_names.count;
    const name_id id = names_intern(&project->file_names, name);
    if (id == known) {
        RESERVE(project->file_modules, project->file_module_capacity, known + 1);
        project->file_modules[id] = find_file(project, name);
    }
    return project->file_modules[id];
}
