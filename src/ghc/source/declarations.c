#include "ghc/source/declarations.h"

#include <stdlib.h>

#include "ghc/source/module.h"
#include "ghc/source/placement.h"

/* Past so many fields in all the declarations of one constructor, none is named. */
enum { MOST_CANDIDATE_FIELDS = 2048, LEAST_FIELDS_COUNTED = 16 };

struct answer {
    struct declared_field constructor;
    struct declared_field *fields; /* by pointer; NULL if no declaration fits */
};

struct declarations {
    char *directory;
    struct project *project; /* NULL until the first question */
    struct buffer question;
    struct names questions;
    struct answer *answers; /* by question */
    size_t answer_capacity;
};

/* What the declarations of one constructor have said so far. */
struct poll {
    struct project *project;
    struct constructor_layout layout;
    struct declared_field declared; /* the place of all of them */
    struct answer fitting;
    size_t fields_counted;
};

struct declarations *declarations_new(const char *directory)
{
    struct declarations *declarations = xcalloc(1, sizeof *declarations);
    declarations->directory = xstrdup(directory);
    return declarations;
}

void declarations_free(struct declarations *declarations)
{
    if (!declarations)
        return;
    for (size_t i = 0; i < declarations->questions.count; i++)
        free(declarations->answers[i].fields);
    free(declarations->answers);
    names_free(&declarations->questions);
    buffer_free(&declarations->question);
    project_free(declarations->project);
    free(declarations->directory);
    free(declarations);
}

static struct project *project_of(struct declarations *declarations)
{
    if (!declarations->project)
        declarations->project = project_open(declarations->directory);
    return declarations->project;
}

static const char *text_of(const struct project *project, name_id name)
{
    return name == NO_NAME ? NULL : names_text(&project->names, name).at;
}

/* Keeps what both say. Texts are stored once, so their addresses can be compared. */
static void agree(struct declared_field *kept, struct declared_field other, bool is_first)
{
    if (is_first)
        *kept = other;
    if (kept->name != other.name)
        kept->name = NULL;
    if (kept->file != other.file || kept->line != other.line)
        *kept = (struct declared_field){.name = kept->name};
}

/* A declaration that cannot be judged may be the right one, so it fits and names nothing. */
static void consider(struct poll *poll, const struct source_module *module,
                     const struct source_constructor *constructor)
{
    const struct constructor_layout layout = poll->layout;
    const struct declared_field place = {.file = module->file, .line = constructor->line};
    agree(&poll->declared, place, poll->fields_counted == 0);
    poll->fields_counted += MAX(constructor->field_count, LEAST_FIELDS_COUNTED);
    if (layout.pointers == 0 || layout.pointers > MOST_PLACED_POINTERS)
        return;

    const struct source_field *owners[MOST_PLACED_POINTERS] = {0};
    if (constructor->is_understood && constructor->field_count <= MOST_PLACED_FIELDS &&
        poll->fields_counted <= MOST_CANDIDATE_FIELDS &&
        !placement_find(poll->project, module, constructor, layout.pointers, layout.non_pointers,
                        owners))
        return;
    const bool is_first = !poll->fitting.fields;
    if (is_first)
        poll->fitting.fields = xcalloc(layout.pointers, sizeof *poll->fitting.fields);
    agree(&poll->fitting.constructor, place, is_first);
    for (uint32_t i = 0; i < layout.pointers; i++) {
        struct declared_field field = place;
        if (owners[i]) {
            field.name = text_of(poll->project, owners[i]->name);
            field.line = owners[i]->line;
        }
        agree(&poll->fitting.fields[i], field, is_first);
    }
}

static struct answer find_answer(struct project *project, struct constructor_layout layout)
{
    const struct module_set set = project_modules(project, layout.module);
    const name_id name = names_find(&project->names, layout.name);
    struct poll poll = {.project = project, .layout = layout};
    for (size_t i = 0; i < set.count; i++) {
        const struct source_module *module = set.modules[i];
        for (size_t j = 0; j < module->constructor_count; j++) {
            if (module->constructors[j].name == name)
                consider(&poll, module, &module->constructors[j]);
        }
    }
    return poll.fitting.fields ? poll.fitting : (struct answer){.constructor = poll.declared};
}

static const struct answer *answer_for(struct declarations *declarations,
                                       struct constructor_layout layout)
{
    const uint64_t numbers[] = {layout.pointers, layout.non_pointers, layout.module.length};
    struct buffer *question = &declarations->question;
    buffer_set(question, (struct str){(const char *)numbers, sizeof numbers});
    buffer_add(question, layout.module);
    buffer_add(question, layout.name);
    const size_t known = declarations->questions.count;
    const name_id id = names_intern(&declarations->questions, buffer_str(question));
    if (id == known) {
        RESERVE(declarations->answers, declarations->answer_capacity, known + 1);
        declarations->answers[id] = find_answer(project_of(declarations), layout);
    }
    return &declarations->answers[id];
}

struct declared_field declarations_field(struct declarations *declarations,
                                         struct constructor_layout layout, uint32_t pointer)
{
    if (layout.module.length == 0 || layout.name.length == 0)
        return (struct declared_field){0};
    const struct answer *answer = answer_for(declarations, layout);
    return answer->fields && pointer < layout.pointers ? answer->fields[pointer]
                                                       : answer->constructor;
}

const char *declarations_binding_at(struct declarations *declarations, struct str file,
                                    uint32_t line)
{
    if (!str_ends(file, ".hs"))
        return NULL;
    struct project *project = project_of(declarations);
    const struct source_module *module = project_file(project, file);
    return module ? text_of(project, module_binding_at(module, line)) : NULL;
}

bool declarations_has_package(struct declarations *declarations, struct str name)
{
    return names_find(&project_of(declarations)->packages, name) != NO_NAME;
}

bool declarations_has_module(struct declarations *declarations, struct str name)
{
    return project_modules(project_of(declarations), name).count > 0;
}
