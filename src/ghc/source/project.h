/* The files under a directory. They are listed once, and modules are parsed when needed. */
#ifndef HEAPTOP_GHC_SOURCE_PROJECT_H
#define HEAPTOP_GHC_SOURCE_PROJECT_H
#include "base/source_file.h"
#include "ghc/source/syntax.h"

struct project {
    struct names names; /* of all that the modules hold */
    struct source_list list;
    struct project_file *files; /* one for each path of the list */
    size_t bytes_left;
    struct words unboxing_directories; /* relative, each with its final slash */
    struct names packages;             /* that the build files define */

    /* Answers that were given, each by the id of its question. */
    struct names module_names;
    struct module_set *module_sets;
    size_t module_set_capacity;
    struct names file_names;
    const struct source_module **file_modules;
    size_t file_module_capacity;
};

struct module_set {
    const struct source_module **modules;
    size_t count;
    size_t capacity;
};

struct project *project_open(const char *directory);
void project_free(struct project *project);

/* Each file that is that module. None if a limit may have hidden another of them. */
struct module_set project_modules(struct project *project, struct str name);
/* The file may be named as for source_file_find. NULL if there is none. */
const struct source_module *project_file(struct project *project, struct str name);
/* Whether a build file beside the module or above it mentions -funbox-strict-fields. */
bool project_may_unbox(const struct project *project, const struct source_module *module);

#endif
