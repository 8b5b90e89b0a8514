#include "ghc/source/scope.h"

#include "ghc/source/module.h"

enum { MOST_VISITED = 128, MOST_ALIASES = 32 };

/* A walk through the modules that may pass a name on. */
struct search {
    struct project *project;
    name_id name;
    size_t *steps_left;
    const struct source_module *visited[MOST_VISITED];
    size_t visited_count;
    struct meaning found;
    bool is_unsure;
};

static bool admits(const struct source_module *module, const struct source_import *import,
                   name_id name)
{
    return !import->list.is_given || module_lists(module, import->list, name) != import->is_hiding;
}

static void visit(struct search *search, const struct source_module *module)
{
    const struct source_type *declaration = module_type(module, search->name);
    const bool is_listed = module_lists(module, module->exports, search->name);
    if (module->exports.is_given ? !is_listed && !module->exports_modules : !declaration)
        return;
    if (declaration) {
        search->is_unsure |= search->found.declaration && search->found.declaration != declaration;
        search->found.declaration = declaration;
        search->found.module = module;
        return;
    }
    for (size_t i = 0; i < search->visited_count; i++) {
        if (search->visited[i] == module)
            return;
    }
    if (search->visited_count == MOST_VISITED)
        search->is_unsure = true;
    else
        search->visited[search->visited_count++] = module;
}

/* Only the module that uses the name says how it is qualified, so `use` is NULL for the others. */
static void follow_imports(struct search *search, const struct source_module *module,
                           const struct type_use *use)
{
    for (size_t i = 0; i < module->import_count && !search->is_unsure; i++) {
        const struct source_import *import = &module->imports[i];
        if (*search->steps_left == 0) {
            search->is_unsure = true;
            return;
        }
        --*search->steps_left;
        if (use && (use->qualifier == NO_NAME ? import->is_qualified
                                              : import->qualifier != use->qualifier))
            continue;
        if (!admits(module, import, search->name))
            continue;
        const struct module_set set =
            project_modules(search->project, names_text(&search->project->names, import->module));
        search->is_unsure |= set.count > MOST_VISITED;
        for (size_t j = 0; j < set.count && !search->is_unsure; j++)
            visit(search, set.modules[j]);
    }
}

static struct meaning look_up(struct project *project, const struct source_module *module,
                              struct type_use type, size_t *steps_left)
{
    const struct source_type *own = module_type(module, type.name);
    if (own && type.qualifier == NO_NAME)
        return (struct meaning){type, own, module};
    struct search search = {
        .project = project, .name = type.name, .steps_left = steps_left, .found = {.type = type}};
    follow_imports(&search, module, &type);
    for (size_t i = 0; i < search.visited_count; i++)
        follow_imports(&search, search.visited[i], NULL);
    return search.is_unsure ? (struct meaning){.type.form = TYPE_UNREADABLE} : search.found;
}

struct meaning scope_resolve(struct project *project, const struct source_module *module,
                             struct type_use type, size_t *steps_left)
{
    for (size_t aliases = 0; aliases < MOST_ALIASES; aliases++) {
        if (type.form != TYPE_NAMED)
            return (struct meaning){.type = type};
        const struct meaning meaning = look_up(project, module, type, steps_left);
        if (meaning.declaration && meaning.declaration->kind == KIND_OPAQUE)
            break;
        if (!meaning.declaration || meaning.declaration->kind != KIND_ALIAS)
            return meaning;
        module = meaning.module;
        type = meaning.declaration->alias;
        /* An alias's own variable stands for an argument, which was not kept. */
        if (type.form == TYPE_VARIABLE)
            break;
    }
    return (struct meaning){.type.form = TYPE_UNREADABLE};
}
