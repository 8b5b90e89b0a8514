#include "format/compilers/coq_source.h"

#include <stdlib.h>

#include "base/system.h"
#include "format/frame_kind.h"

enum { LARGEST_SOURCE = 64 * MIB };

static const char *const modifiers[] = {"Local",       "Global", "Program", "Polymorphic",
                                        "Monomorphic", "Time",   NULL};
static const char *const statements[] = {"Theorem",   "Lemma",       "Fact",     "Remark",
                                         "Corollary", "Proposition", "Property", NULL};
/* These start a proof only if they have no body. */
static const char *const definitions[] = {"Definition", "Example", "Instance", "Fixpoint",
                                          "CoFixpoint", "Let",     NULL};
static const char *const nameless[] = {"Goal", "Next", "Obligation", NULL};
static const char *const endings[] = {"Qed", "Defined", "Admitted", "Abort", "Save", NULL};

static bool is_among(struct str word, const char *const *words)
{
    while (*words && !str_is(word, *words))
        words++;
    return *words != NULL;
}

static bool is_one_of(char c, const char *set)
{
    return c != '\0' && strchr(set, c);
}

static void skip_space(struct str *text)
{
    while (text->length > 0 && is_one_of(text->at[0], " \t\r\n"))
        *text = str_from(*text, 1);
}

static struct str take_identifier(struct str *text)
{
    skip_space(text);
    size_t length = 0;
    while (length < text->length && !is_one_of(text->at[length], " \t\r\n.:({[@`"))
        length++;
    const struct str word = str_head(*text, length);
    *text = str_from(*text, length);
    return word;
}

/* The profile of A.v is A.v.timing, A.vo.prof.json.gz, A.json or the like. */
static void look_for_source(struct coq_source *source, const char *profile)
{
    const struct str name = path_base_name(profile);
    for (const char *end = str_end(name); end && !source->is_usable;
         end = str_find_last(str_between(name.at, end), '.')) {
        char *path = xformat("%.*s.v", (int)(end - profile), profile);
        source->is_usable = is_regular_file(path) && read_file(path, LARGEST_SOURCE, &source->text);
        buffer_set(&source->file, path_base_name(path));
        free(path);
    }
    /* Coq counts from after a byte order mark. */
    if (str_starts(buffer_str(&source->text), "\uFEFF"))
        buffer_drop_front(&source->text, strlen("\uFEFF"));
    for (struct str rest = buffer_str(&source->text); rest.length > 0; str_cut(&rest, '\n')) {
        RESERVE(source->line_starts, source->line_capacity, source->line_count + 1);
        source->line_starts[source->line_count++] = source->text.length - rest.length;
    }
}

static size_t line_at(const struct coq_source *source, size_t offset)
{
    size_t low = 0;
    for (size_t high = source->line_count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (source->line_starts[middle] <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Coq prints a sentence in its own way, so only its edges can be compared with the source. */
static bool is_sentence(const struct buffer *text, size_t start, size_t end)
{
    const char *at = buffer_text(text);
    if (start >= end || end > text->length || is_one_of(at[start], " \t\r\n") ||
        (start > 0 && !is_one_of(at[start - 1], " \t\r\n)-+*{}")))
        return false;
    return at[end - 1] == '.' ? end == text->length || is_one_of(at[end], " \t\r\n")
                              : is_one_of(at[end - 1], "-+*{}");
}

/* A ":=" within brackets, or of a "let", is part of the type. */
static bool has_body(struct str text)
{
    int depth = 0;
    int lets = 0;
    for (; text.length > 0; text = str_from(text, 1)) {
        depth += is_one_of(text.at[0], "({[") - is_one_of(text.at[0], ")}]");
        lets += depth == 0 && is_one_of(text.at[0], " \n") && str_starts(str_from(text, 1), "let ");
        if (depth == 0 && str_starts(text, ":=") && lets-- == 0)
            return true;
    }
    return false;
}

static struct str take_keyword(struct str *text)
{
    for (;;) {
        skip_space(text);
        if (str_starts(*text, "#[")) {
            str_cut(text, ']');
            continue;
        }
        const struct str word = take_identifier(text);
        if (!is_among(word, modifiers))
            return word;
    }
}

static struct coq_sentence read_sentence(struct coq_source *source, struct parser *parser,
                                         struct str text, size_t line)
{
    const struct str keyword = take_keyword(&text);
    const bool is_named =
        is_among(keyword, statements) || (is_among(keyword, definitions) && !has_body(text));
    const bool starts_lemma = is_named || is_among(keyword, nameless);
    if (starts_lemma) {
        const struct str name =
            is_named || str_is(keyword, "Next") ? take_identifier(&text) : STR("");
        buffer_set(&source->label, keyword);
        buffer_printf(&source->label, "%s%.*s (%s:%zu)", name.length > 0 ? " " : "", STR_ARG(name),
                      buffer_text(&source->file), line);
        source->lemma_after = parser_frame(parser, buffer_str(&source->label)) + 1;
    }
    const struct coq_sentence sentence = {line, source->lemma_after - 1, starts_lemma};
    /* "Proof term." is a whole proof. */
    const struct str next = str_is(keyword, "Proof") ? take_identifier(&text) : STR("");
    if (is_among(keyword, endings) || (next.length > 0 && !str_is(next, "using") &&
                                       !str_is(next, "with") && !str_is(next, "Mode")))
        source->lemma_after = 0;
    return sentence;
}

struct coq_sentence coq_source_find(struct coq_source *source, struct parser *parser,
                                    struct str place)
{
    const struct coq_sentence unknown = {0, NO_NAME};
    if (!source->has_looked && parser->path)
        look_for_source(source, parser->path);
    source->has_looked = true;
    int64_t start;
    int64_t end;
    if (!source->is_usable || !str_is(str_word(&place), "Chars") ||
        parse_count(str_word(&place), &start) != NUMBER_OK || !str_is(str_word(&place), "-") ||
        parse_count(str_word(&place), &end) != NUMBER_OK)
        return unknown;
    source->is_usable = is_sentence(&source->text, (size_t)start, (size_t)end);
    if (!source->is_usable) {
        parser_note(parser, NOTE_OMISSION,
                    "%s has changed since it was compiled, so later sentences lack their lemma.",
                    buffer_text(&source->file));
        return unknown;
    }
    const char *text = buffer_text(&source->text);
    return read_sentence(source, parser, str_between(text + start, text + end),
                         line_at(source, (size_t)start));
}

struct detail_frame coq_lemma_frame(struct parser *parser, struct coq_sentence sentence)
{
    return (struct detail_frame){sentence.lemma, parser_frame(parser, STR(LEMMA_CLASS)),
                                 .calls = sentence.starts_lemma};
}

void coq_source_free(struct coq_source *source)
{
    buffer_free(&source->text);
    buffer_free(&source->file);
    buffer_free(&source->label);
    free(source->line_starts);
}
