/* GHC's heap profile, in every dialect since 1992. */
#include <stdlib.h>

#include "base/scan.h"
#include "format/band_name.h"
#include "format/parser.h"

enum { HEAP };
enum { LONGEST_JOB = 64 * KIB };

struct hp {
    struct buffer job;
    bool in_job; /* its string goes on in the next line */
    bool has_header;
    bool in_sample;
    bool has_samples;
    bool awaits_end; /* GHC opens and closes a profile with an empty sample */
    bool uses_tabs;
    bool has_stacks;
    bool has_cut_names;
    double time;

    /* Samples list their bands in much the same order, so each name predicts the next. */
    name_id *successors; /* by name plus one; entry zero is a sample's first band */
    size_t successor_capacity;
    size_t previous;
};

static const struct run_spec run = {
    .format = "hp",
    .has_command_title = true,
    .time_unit = UNIT_SECONDS,
    .time_label = "mutator time",
    .is_in_mutator_time = true,
    .empty_hint = "The header has come, but no census yet. An idle program takes none, and -hb "
                  "writes all of them at exit.",
    .cut_short_hint = "The program crashed or was killed before its first census.",
    .empty_end_hint =
        "The run ended before the first census. Try a smaller -i, such as +RTS -i0.01.",
};

static const struct column_spec heap = {
    .name = "heap", .unit = UNIT_BYTES, .key = KEYED_BY_NAME, .has_ghc_names = true};

static bool keyword_time(struct str line, const char *keyword, double *time)
{
    line = str_trim(line);
    return str_take(&line, keyword) && parse_real(str_trim(line), time);
}

static bool claims_line(struct str line)
{
    double time;
    return str_starts(str_trim(line), "JOB \"") || keyword_time(line, "BEGIN_SAMPLE ", &time);
}

static void abandon_sample(struct parser *parser, const char *reason)
{
    struct hp *hp = parser->state;
    if (hp->in_sample)
        parser_note(parser, NOTE_DAMAGE, "%s inside the sample at %s s, which is left out", reason,
                    format_real(hp->time).text);
    hp->in_sample = false;
    sample_builder_clear(&parser->sample);
}

static void leave_run(struct parser *parser, const char *reason)
{
    struct hp *hp = parser->state;
    if (hp->awaits_end && !hp->in_sample)
        parser_note(parser, NOTE_UNFINISHED,
                    "%s without the profile's end mark: the program was killed or still runs",
                    reason);
    hp->awaits_end = false;
    abandon_sample(parser, reason);
}

static void begin_run(struct parser *parser, bool has_header)
{
    struct hp *hp = parser->state;
    leave_run(parser, "a new run starts");
    free(hp->successors);
    *hp = (struct hp){.job = hp->job, .has_header = has_header};
    RESERVE(hp->successors, hp->successor_capacity, 1);
    parser_begin_run(parser, &run, &heap, 1);
    if (!has_header)
        parser_note(parser, NOTE_HINT, "There is no header: the run was joined after its start.");
}

static void end_job(struct parser *parser)
{
    struct hp *hp = parser->state;
    struct str quoted = str_from(str_trim(buffer_str(&hp->job)), 1);
    struct buffer title = {0};
    str_take_end(&quoted, "\"");
    for (size_t i = 0; i < quoted.length; i++) {
        buffer_add_char(&title, quoted.at[i]);
        i += str_starts(str_from(quoted, i), "\"\"");
    }
    TELL(parser, set_title, buffer_str(&title));
    buffer_free(&title);
    hp->in_job = false;
}

static void extend_job(struct parser *parser, struct str text)
{
    struct hp *hp = parser->state;
    buffer_separate(&hp->job, " ");
    buffer_add(&hp->job, text);
    size_t quotes = 0;
    for (size_t i = 0; i < hp->job.length; i++)
        quotes += hp->job.bytes[i] == '"';
    hp->in_job = true;
    if ((quotes % 2 == 0 && str_ends(str_trim(text), "\"")) || hp->job.length > LONGEST_JOB)
        end_job(parser);
}

static void begin_job(struct parser *parser, struct str line)
{
    struct hp *hp = parser->state;
    begin_run(parser, true);
    buffer_truncate(&hp->job, 0);
    extend_job(parser, str_from(line, strlen("JOB ")));
}

static void begin_sample(struct parser *parser, double time)
{
    struct hp *hp = parser->state;
    if (!parser->names)
        begin_run(parser, false);
    abandon_sample(parser, "another sample begins");
    hp->in_sample = true;
    hp->time = time;
    hp->previous = 0;
}

static void end_sample(struct parser *parser)
{
    struct hp *hp = parser->state;
    if (parser->sample.count > 0) {
        parser_send_sample(parser, HEAP, hp->time);
    } else {
        const struct sample bracket = {.time = hp->time, .is_bracket = true};
        TELL(parser, add_sample, HEAP, &bracket);
        if (hp->has_samples)
            parser_end_run(parser);
        hp->awaits_end = !hp->has_samples && hp->has_header;
    }
    hp->in_sample = false;
    hp->has_samples = true;
}

static void notice_new_name(struct parser *parser, struct str name)
{
    struct hp *hp = parser->state;
    RESERVE(hp->successors, hp->successor_capacity, parser->names->count + 1);
    if (str_ends(name, "...") && !hp->has_cut_names) {
        /* The runtime cuts every name at the length that -L gave it. */
        const size_t length = band_name_without_id(name).length;
        parser_note(parser, NOTE_HINT,
                    CUT_NAMES_HINT "+RTS -L%zu keeps more of them, and +RTS -p writes a .prof that "
                                   "gives their whole stacks.",
                    length <= 50 ? 100 : (length + 49) / 100 * 400);
        hp->has_cut_names = true;
    }
    if (str_starts(name, "0x"))
        parser_note(parser, NOTE_HINT,
                    "These -hi names are addresses; add +RTS -l and open the "
                    "eventlog, which resolves them.");
    if (!hp->has_stacks && name.length > 1 && name.at[0] == '(' && is_digit(name.at[1])) {
        struct column_spec stacked = heap;
        stacked.key = KEYED_BY_NAMED_STACK;
        hp->has_stacks = true;
        TELL(parser, define_column, HEAP, &stacked);
    }
}

static void add_band(struct parser *parser, struct str text, int64_t bytes)
{
    struct hp *hp = parser->state;
    const size_t known = parser->names->count;
    const name_id name = parser_band(parser, text);
    if (name == NO_NAME)
        return;
    if (name >= known || name + (size_t)1 >= hp->successor_capacity)
        notice_new_name(parser, text);
    sample_builder_add(&parser->sample, name, bytes);
    hp->successors[hp->previous] = name;
    hp->previous = name + (size_t)1;
}

static bool read_band(struct parser *parser, struct str line)
{
    struct hp *hp = parser->state;
    const char *tab = str_find_last(str_trim(line), '\t');
    struct str name = tab ? str_between(line.at, tab) : line;
    const struct str value = tab ? str_trim(str_between(tab, str_end(line))) : str_last_word(&name);
    /* Among bands with tabs, "Compiling 3 of 5" is another program's line. */
    if (name.length == 0 || (!tab && hp->uses_tabs))
        return false;

    int64_t bytes;
    if (!parser_count(parser, value, &bytes)) {
        if (tab && hp->in_sample && !parser->line_is_cut && !str_has(line, "JOB \""))
            parser_note(parser, NOTE_DAMAGE, "a band's value is not a number of bytes");
        return false;
    }
    if (!hp->in_sample)
        return !hp->has_header && !hp->has_samples; /* the rest of a sample that was joined late */
    hp->uses_tabs = tab != NULL;
    add_band(parser, name, bytes);
    return true;
}

static bool read_keyword(struct parser *parser, struct str line)
{
    struct hp *hp = parser->state;
    double time;
    if (keyword_time(line, "BEGIN_SAMPLE ", &time)) {
        begin_sample(parser, time);
    } else if (keyword_time(line, "END_SAMPLE ", &time)) {
        if (hp->in_sample)
            end_sample(parser);
        else
            return !hp->has_header && !hp->has_samples;
    } else if (parser->names && !hp->in_sample && keyword_time(line, "MARK ", &time)) {
        TELL(parser, add_marker, time, STR(""), false);
    } else if (str_starts(line, "JOB \"")) {
        begin_job(parser, line);
    } else if (str_take(&line, "DATE \"")) {
        struct run_spec dated = run;
        const struct str date = str_cut(&line, '"');
        dated.date = label_printf("%.*s", STR_ARG(date));
        if (hp->has_header)
            TELL(parser, describe_run, &dated);
    } else {
        return str_starts(line, "SAMPLE_UNIT \"") || str_starts(line, "VALUE_UNIT \"");
    }
    return true;
}

static void read_line(struct parser *parser, struct str line)
{
    struct hp *hp = parser->state;
    if (hp->in_job) {
        /* Before 8.8 quotes were not doubled, so their count may never come out even. */
        if (str_starts(line, "DATE \"") && !str_starts(line, "DATE \"\""))
            end_job(parser);
        else
            extend_job(parser, line);
        return;
    }
    if (read_keyword(parser, str_trim(line)) || read_band(parser, line))
        return;

    /* A killed run ends anywhere, and the next one's header follows at once. */
    const char *job = str_find(line, STR("JOB \""));
    if (job)
        begin_job(parser, str_between(job, str_end(line)));
    else if (hp->in_sample ? !parser->line_is_cut : str_find(line, STR("_SAMPLE")) != NULL)
        parser_skip(parser, line);
    else if (!hp->in_sample &&
             (parser->names || parser->line > 1 || !str_all_digits(str_trim(line))))
        parser_pass_over(parser, line);
}

/* From a band's tab. Returns the start of the next line, or NULL unless a plain number follows. */
static inline const char *scan_value(const char *tab, const char *end, int64_t *bytes)
{
    const char *after = scan_count(tab + 1, end, bytes);
    if (after == tab + 1)
        return NULL;
    if (*after == '\n')
        return after + 1;
    return after[0] == '\r' && after[1] == '\n' ? after + 2 : NULL;
}

static const char *read_predicted_bands(struct parser *parser, const char *at, const char *end)
{
    struct hp *hp = parser->state;
    const struct str *texts = parser->names->texts;
    size_t previous = hp->previous;
    uint64_t lines = 0;
    for (;; lines++) {
        const name_id name = hp->successors[previous];
        const struct str text = texts[name];
        if (text.length >= (size_t)(end - at) || at[text.length] != '\t' ||
            !scan_same(at, text.at, text.length))
            break;
        int64_t bytes;
        const char *next = scan_value(at + text.length, end, &bytes);
        if (!next)
            break;
        sample_builder_add(&parser->sample, name, bytes);
        previous = name + (size_t)1;
        at = next;
    }
    hp->previous = previous;
    parser->line += lines;
    return at;
}

/* Reads `wanted` lines of known bands in any order. False if it stops before that. */
static bool read_known_bands(struct parser *parser, const char **at, const char *end, size_t wanted)
{
    struct hp *hp = parser->state;
    struct str texts[NAME_BATCH];
    int64_t values[NAME_BATCH];
    name_id names[NAME_BATCH];
    const char *line = *at;
    size_t count = 0;
    for (; count < wanted && line < end; count++) {
        const char *tab = scan_until_control(line, end);
        const char *next = *tab == '\t' ? scan_value(tab, end, &values[count]) : NULL;
        if (!next)
            break;
        texts[count] = str_between(line, tab);
        line = next;
    }
    if (count == 0)
        return false;

    names_find_batch(parser->names, texts, count, names);
    size_t taken = 0;
    for (; taken < count && names[taken] < hp->successor_capacity - 1; taken++) {
        sample_builder_add(&parser->sample, names[taken], values[taken]);
        hp->successors[hp->previous] = names[taken];
        hp->previous = names[taken] + (size_t)1;
    }
    parser->line += taken;
    *at = taken < count ? texts[taken].at : line;
    return taken == wanted;
}

/* Batches start small, since a new name wastes the rest of its batch. */
static const char *read_bands(struct parser *parser, const char *at, const char *end)
{
    const struct hp *hp = parser->state;
    for (; at < end && *at == '\n' && !hp->in_job; at++)
        parser->line++;
    if (!hp->in_sample || !hp->uses_tabs)
        return at;
    for (size_t batch = 1;; batch = MIN(2 * batch, (size_t)NAME_BATCH)) {
        at = read_predicted_bands(parser, at, end);
        if (!read_known_bands(parser, &at, end, batch))
            return at;
    }
}

static void resync(struct parser *parser)
{
    abandon_sample(parser, "data is missing");
}

static void finish(struct parser *parser)
{
    const struct hp *hp = parser->state;
    if (hp->in_job) {
        end_job(parser);
        parser_note(parser, NOTE_DAMAGE, "the input ends inside the JOB string");
    }
    leave_run(parser, "the input ends");
}

static void release(struct parser *parser)
{
    struct hp *hp = parser->state;
    buffer_free(&hp->job);
    free(hp->successors);
}

const struct format hp_format = {
    .name = "hp",
    .state_size = sizeof(struct hp),
    .claims_line = claims_line,
    .may_be_stamped = true,
    .line = read_line,
    .many_lines = read_bands,
    .resync = resync,
    .finish = finish,
    .release = release,
    .resumes = true,
};
