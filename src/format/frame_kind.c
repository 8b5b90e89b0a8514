#include "format/frame_kind.h"

#include "base/alloc.h"

const char *const frame_kind_names[FRAME_KINDS] = {"other",    "file",   "command", "declaration",
                                                   "lemma",    "header", "parse",   "template",
                                                   "function", "pass"};

static const struct {
    const char *class;
    enum frame_kind kind;
} kinds[] = {
    {FILE_CLASS, FRAME_FILE},
    {COMMAND_CLASS, FRAME_COMMAND},
    {DECLARATION_CLASS, FRAME_DECLARATION},
    {LEMMA_CLASS, FRAME_LEMMA},
    {"Source", FRAME_HEADER},
    {"ParseClass", FRAME_PARSED},
    {"ParseTemplate", FRAME_PARSED},
    {"ParseFunctionDefinition", FRAME_PARSED},
    {"InstantiateClass", FRAME_TEMPLATE},
    {"InstantiateFunction", FRAME_TEMPLATE},
    {"CodeGen Function", FRAME_FUNCTION},
    {"OptFunction", FRAME_FUNCTION},
    {"RunPass", FRAME_PASS},
    {"RunLoopPass", FRAME_PASS},
};

/* Lean's own command frames leave out the proofs, which run beside them. */
bool frame_kind_is_called(enum frame_kind kind, const char *word)
{
    return kind != FRAME_OTHER && (strcmp(frame_kind_names[kind], word) == 0 ||
                                   (kind == FRAME_DECLARATION && strcmp(word, COMMAND_CLASS) == 0));
}

enum frame_kind frame_kind_of_class(struct str class)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (str_is(class, kinds[i].class))
            return kinds[i].kind;
    }
    /* LLVM's optimiser has one of these around its passes over each function. */
    const bool runs_passes = str_starts(class, "PassManager<llvm::Function") ||
                             str_starts(class, "PassManager<Function");
    return runs_passes ? FRAME_FUNCTION : FRAME_OTHER;
}

enum frame_kind frame_kind_of(const struct names *names, name_id name, name_id class)
{
    return class == NO_NAME || class == name ? FRAME_OTHER
                                             : frame_kind_of_class(names_text(names, class));
}
