#include "model/template_sets.h"

#include <stdlib.h>

#include "format/frame_kind.h"

/* The length of an operator's name that has an angle bracket in it, or zero. */
static size_t operator_length(struct str text)
{
    static const char *const signs[] = {"<=>", "<<=", ">>=", "->*", "<<", ">>",
                                        "<=",  ">=",  "->",  "<",   ">"};
    struct str sign = text;
    if (!str_take(&sign, "operator"))
        return 0;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        struct str rest = sign;
        if (!str_take(&rest, signs[i]))
            continue;
        /* In "operator<<int>" the second bracket opens the arguments of operator<. */
        const bool opens = str_ends(str_of(signs[i]), "<<") && rest.length > 0 &&
                           (is_letter(rest.at[0]) || rest.at[0] == '_');
        return text.length - rest.length - opens;
    }
    return 0;
}

static void fold_arguments(struct str name, struct buffer *folded)
{
    size_t angles = 0;
    size_t parentheses = 0; /* within arguments, where they can hold comparisons */
    for (size_t i = 0; i < name.length; i++) {
        const size_t skipped = name.at[i] == 'o' ? operator_length(str_from(name, i)) : 0;
        const char c = name.at[i];
        if (skipped > 0) {
            if (angles == 0)
                buffer_add(folded, (struct str){name.at + i, skipped});
            i += skipped - 1;
        } else if (angles == 0) {
            buffer_add(folded, c == '<' ? STR("<$>") : (struct str){name.at + i, 1});
            angles = c == '<';
        } else if (c == '\'' && i + 2 < name.length && name.at[i + 2] == '\'') {
            i += 2;
        } else if (c == '(' || (c == ')' && parentheses > 0)) {
            parentheses = c == '(' ? parentheses + 1 : parentheses - 1;
        } else if (parentheses == 0 && c == '<') {
            angles++;
        } else if (parentheses == 0 && c == '>' && name.at[i - 1] != '-') {
            angles--;
        }
    }
}

name_id template_set_of(struct template_sets *sets, name_id name, name_id class)
{
    if (frame_kind_of(sets->frames, name, class) !=
        (sets->is_of_functions ? FRAME_FUNCTION : FRAME_TEMPLATE))
        return NO_NAME;
    RESERVE(sets->set_after, sets->capacity, (size_t)name + 1);
    if (sets->set_after[name] == 0) {
        buffer_truncate(&sets->text, 0);
        fold_arguments(names_text(sets->frames, name), &sets->text);
        sets->set_after[name] = names_intern(&sets->names, buffer_str(&sets->text)) + 1;
    }
    return sets->set_after[name] - 1;
}

void template_sets_free(struct template_sets *sets)
{
    names_free(&sets->names);
    free(sets->set_after);
    buffer_free(&sets->text);
}
