#include "watch/monitor/subject.h"

#include "base/bounds.h"
#include "base/number.h"
#include "base/system.h"

/* A small helper that runs after the program does not take over unless it lasts this long. */
static const double lasting_seconds = 1;

const struct process *subject_find(const struct subject_process *subject,
                                   const struct process_tree *tree)
{
    const struct process *process = process_tree_find(tree, subject->pid);
    return process && process->seen_since == subject->seen_since ? process : NULL;
}

static bool is_wanted(const struct process *process, const char *wanted)
{
    return str_is(path_base_name(process->program), wanted) ||
           strcmp(label_printf("%jd", (intmax_t)process->pid).text, wanted) == 0;
}

static bool is_candidate(const struct process *process, const struct process_tree *tree,
                         const char *wanted)
{
    if (!process->is_ghc || wanted)
        return process->is_ghc && is_wanted(process, wanted);
    return program_role(process->program) != PROGRAM_BUILD_TOOL || process->pid == tree->root;
}

/* The user's program before a tool, then the one that -p names, then the largest. */
static bool ranks_above(const struct process *a, const struct process *b, pid_t root)
{
    if (program_role(a->program) != program_role(b->program))
        return program_role(a->program) > program_role(b->program);
    return a->pid == root || (b->pid != root && a->resident > b->resident);
}

const struct process *subject_successor(const struct subject_process *subject,
                                        const struct process_tree *tree, const char *wanted)
{
    const struct process *present = subject_find(subject, tree);
    const struct process *best = NULL;
    for (size_t i = 0; i < tree->count; i++) {
        const struct process *each = &tree->items[i];
        if (is_candidate(each, tree, wanted) && (!best || ranks_above(each, best, tree->root)))
            best = each;
    }
    if (!best || best == present || (present && subject->is_chosen))
        return NULL;
    if (subject->pid == 0 || program_role(best->program) != subject->role)
        return subject->pid == 0 || program_role(best->program) > subject->role ? best : NULL;

    /* Changing while both live throws a history away, so it takes a clear reason. */
    const bool takes_over = present ? best->resident > 2 * subject->peak + (int64_t)16 * MIB
                                    : best->resident > subject->peak / 4 ||
                                          clock_now() - best->seen_since > lasting_seconds;
    return takes_over ? best : NULL;
}

const struct process *subject_next(const struct subject_process *subject,
                                   const struct process_tree *tree)
{
    const struct process *present = subject_find(subject, tree);
    const size_t start = present ? (size_t)(present - tree->items) + 1 : 0;
    for (size_t i = 0; i < tree->count; i++) {
        const struct process *each = &tree->items[(start + i) % tree->count];
        if (each->is_ghc && each != present)
            return each;
    }
    return NULL;
}
