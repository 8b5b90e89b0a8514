/* The line that coqc -time prints for each command, among its other output or in a .timing file. */
#include "format/compilers/coq_source.h"
#include "format/trace/coq.h"

enum { TIME, USER, COLUMNS };
enum { MICROSECOND_PLACES = 6 };

/* "Chars 875 - 879 [Qed.] 0.673 secs (0.177u,0.s)" */
struct timing {
    struct str start;
    struct str text;
    int64_t microseconds[COLUMNS];
};

struct coq_time {
    struct buffer label;
    struct coq_source source;
};

static const struct run_spec run = {.format = "coq-time"};
static const struct column_spec columns[COLUMNS] = {
    [TIME] = {"time", UNIT_MICROSECONDS, COLUMN_SELF_COST},
    [USER] = {"user", UNIT_MICROSECONDS, COLUMN_SELF_COST},
};

/* Takes "Chars 875 - 879 [". */
static bool take_place(struct str *line, struct str *start)
{
    if (!str_take(line, "Chars "))
        return false;
    *start = str_cut(line, ' ');
    return str_all_digits(*start) && str_take(line, "- ") && str_all_digits(str_cut(line, ' ')) &&
           str_take(line, "[");
}

static bool read_seconds(struct str text, int64_t *microseconds)
{
    return parse_scaled(text, MICROSECOND_PLACES, microseconds) == NUMBER_OK;
}

/* From the right, since the command's text can hold brackets. */
static bool read_timing(struct str line, struct timing *timing)
{
    int64_t system;
    line = str_trim(line);
    if (!take_place(&line, &timing->start))
        return false;
    struct str shares = str_last_word(&line);
    if (!str_take(&shares, "(") || !str_take_end(&shares, "s)") ||
        !read_seconds(str_cut(&shares, 'u'), &timing->microseconds[USER]) ||
        !str_take(&shares, ",") || !read_seconds(shares, &system) ||
        !str_is(str_last_word(&line), "secs") ||
        !read_seconds(str_last_word(&line), &timing->microseconds[TIME]))
        return false;
    timing->text = str_trim(line);
    return str_take_end(&timing->text, "]");
}

static bool claims_line(struct str line)
{
    struct timing timing;
    return read_timing(line, &timing);
}

static void enter_sentence(struct parser *parser, const struct timing *timing,
                           struct coq_sentence sentence)
{
    struct buffer *label = &((struct coq_time *)parser->state)->label;
    const name_id class = parser_frame(parser, STR("command"));
    coq_timed_label(label, timing->text, "char", timing->start);
    const name_id name = parser_frame(parser, buffer_str(label));
    if (sentence.line == 0) {
        TELL(parser, enter, 0, name, class, 0);
        return;
    }
    if (sentence.lemma != NO_NAME) {
        const struct detail_frame lemma = coq_lemma_frame(parser, sentence);
        TELL(parser, enter_detail, 0, &lemma, 0);
    }
    coq_timed_label(label, timing->text, "line", str_of(label_printf("%zu", sentence.line).text));
    TELL(parser, enter_about, 0, name, class, parser_frame(parser, buffer_str(label)), 0);
}

static void send_command(struct parser *parser, const struct timing *timing, struct str line)
{
    struct coq_time *coq = parser->state;
    if (!parser->names)
        parser_begin_run(parser, &run, columns, COLUMNS);
    if (timing->microseconds[TIME] < 0)
        parser_note(parser, NOTE_WARNING, "the clock went backwards; the command counts as zero");
    const struct coq_sentence sentence = coq_source_find(&coq->source, parser, line);
    enter_sentence(parser, timing, sentence);
    for (size_t i = 0; i < COLUMNS; i++)
        TELL(parser, add_cost, 0, i, (struct decimal){MAX(timing->microseconds[i], 0), 0});
    TELL(parser, leave, 0, 0);
    if (sentence.lemma != NO_NAME)
        TELL(parser, leave_detail, 0, 0);
}

static void read_line(struct parser *parser, struct str line)
{
    /* A build tool's prefix, or a message without its newline, may stand in front. */
    const char *mark = str_find(line, STR("Chars "));
    struct str rest = mark ? str_between(mark, str_end(line)) : STR("");
    struct timing timing;
    if (read_timing(rest, &timing)) {
        if (mark > line.at)
            TELL(parser, add_output, str_between(line.at, mark));
        send_command(parser, &timing, rest);
    } else if (parser->line_is_cut && line.length > 0 && str_may_start(line, STR("Chars "))) {
        parser_note(parser, NOTE_DAMAGE, "the input ends inside a line");
    } else if (take_place(&rest, &timing.start) ||
               (str_has(line, "] ") && str_has(line, " secs (") && str_ends(line, "s)"))) {
        parser_skip(parser, line);
    } else if (str_trim(line).length > 0) {
        /* A proof script can print anything. */
        TELL(parser, add_output, line);
    }
}

static void release(struct parser *parser)
{
    struct coq_time *coq = parser->state;
    buffer_free(&coq->label);
    coq_source_free(&coq->source);
}

const struct format coq_time_format = {
    .name = "coq-time",
    .state_size = sizeof(struct coq_time),
    .claims_line = claims_line,
    .may_be_stamped = true,
    .line = read_line,
    .release = release,
};
