#include "format/trace/clang.h"

#include <stdlib.h>

#include "format/demangle.h"
#include "format/frame_kind.h"

/*
 * Without "." and "..", so that one header has one name however it was reached. A relative path
 * starts with "./" or "../".
 */
static void add_tidy_path(struct buffer *tidy, struct str path)
{
    const bool is_absolute = str_starts(path, "/");
    if (!is_absolute && (str_starts(path, "<") || str_has(path, "\\") || str_has(path, ":/"))) {
        buffer_add(tidy, path);
        return;
    }
    buffer_add(tidy, is_absolute ? STR("") : STR("."));
    for (size_t depth = 0; path.length > 0;) {
        const struct str part = str_cut(&path, '/');
        const bool goes_up = str_is(part, "..");
        if (goes_up && depth > 0) {
            buffer_truncate(tidy, (size_t)(str_find_last(buffer_str(tidy), '/') - tidy->bytes));
            depth--;
        } else if (goes_up && str_is(buffer_str(tidy), ".")) {
            buffer_add_char(tidy, '.');
        } else if (part.length > 0 && !str_is(part, ".")) {
            buffer_add_char(tidy, '/');
            buffer_add(tidy, part);
            depth += !goes_up;
        }
    }
}

/* "()" tells the making of a function's code from the instantiation of its template. */
static name_id function_name(struct clang_names *clang, struct parser *parser, name_id symbol)
{
    RESERVE(clang->function_after, clang->capacity, (size_t)symbol + 1);
    if (clang->function_after[symbol] == 0) {
        const struct str text = names_text(parser->names, symbol);
        if (!demangle(text.at, &clang->text))
            buffer_set(&clang->text, text);
        buffer_add(&clang->text, STR("()"));
        clang->function_after[symbol] = parser_frame(parser, buffer_str(&clang->text)) + 1;
    }
    return clang->function_after[symbol] - 1;
}

/*
 * Under the inliner, clang 14 names the function only on each pass, not on their manager. Spans are
 * written as they end, so the last of those passes comes just before it.
 */
void clang_complete(struct clang_names *clang, const struct parser *parser,
                    struct trace_event *span)
{
    const struct trace_event *last = &clang->last;
    if (span->detail == NO_NAME && last->detail != NO_NAME && last->phase == TRACE_COMPLETE &&
        last->thread == span->thread && last->time >= span->time &&
        last->time - span->time < span->length &&
        str_starts(names_text(parser->names, span->name), "PassManager<llvm::Function"))
        span->detail = last->detail;
    clang->last = *span;
}

name_id clang_subject(struct clang_names *clang, struct parser *parser, name_id span,
                      name_id detail)
{
    const struct str text = names_text(parser->names, detail);
    buffer_truncate(&clang->text, 0);
    switch (frame_kind_of_class(names_text(parser->names, span))) {
    case FRAME_HEADER:
        add_tidy_path(&clang->text, text);
        return parser_frame(parser, buffer_str(&clang->text));
    case FRAME_PARSED:
        if (str_is(text, "<unknown>") || str_is(text, "<anonymous>"))
            return NO_NAME;
        buffer_add(&clang->text, STR("parse "));
        buffer_add(&clang->text, text);
        return parser_frame(parser, buffer_str(&clang->text));
    case FRAME_FUNCTION:
        return function_name(clang, parser, detail);
    case FRAME_TEMPLATE:
    case FRAME_PASS:
        return detail;
    default:
        return NO_NAME;
    }
}

void clang_names_free(struct clang_names *clang)
{
    free(clang->function_after);
    buffer_free(&clang->text);
}
