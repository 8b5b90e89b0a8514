/*
 * What heap-lean makes of Lean's flat profiler. After the first line, each is a step or a note:
 *
 *     step <TAB> MICROSECONDS <TAB> OWNER <TAB> CATEGORY <TAB> SUBJECT
 *     note <TAB> TEXT
 */
#include <stdlib.h>

#include "format/frame_kind.h"
#include "format/parser.h"
#include "format/placed_name.h"

static const struct run_spec run = {.format = "lean-times"};
static const struct column_spec time_column = {"time", UNIT_MICROSECONDS, COLUMN_SELF_COST};

static bool claims_line(struct str line)
{
    return str_is(line, "heaptop lean-times");
}

/* True if it is a declaration, which only --group detail shows. */
static bool enter_owner(struct parser *parser, struct str owner)
{
    const size_t known = parser->names->count;
    const name_id name = parser_frame(parser, owner);
    struct placed_name placed;
    if (!placed_name_read(owner, &placed)) {
        TELL(parser, enter, 0, name, NO_NAME, 0);
        return false;
    }
    const struct band_facts facts = {{.file = placed.file, .line = (uint32_t)placed.position}};
    const struct detail_frame frame = {name, parser_frame(parser, STR(DECLARATION_CLASS)),
                                       .calls = name >= known};
    TELL(parser, describe_band, name, &facts);
    TELL(parser, enter_detail, 0, &frame, 0);
    return true;
}

/* A tactic's name speaks for itself, but "HMul" does not. */
static name_id subject_name(struct parser *parser, name_id category, struct str subject)
{
    const struct str kind = names_text(parser->names, category);
    if (str_is(kind, "tactic execution"))
        return parser_frame(parser, subject);
    char *text = xformat("%.*s of %.*s", STR_ARG(kind), STR_ARG(subject));
    const name_id name = parser_frame(parser, str_of(text));
    free(text);
    return name;
}

static void read_line(struct parser *parser, struct str line)
{
    struct str rest = line;
    int64_t microseconds;
    if (claims_line(line))
        return;
    if (str_take(&rest, "note\t")) {
        char *text = str_copy(rest);
        TELL(parser, add_note, NOTE_OMISSION, text);
        free(text);
        return;
    }
    if (!str_take(&rest, "step\t") ||
        parse_count(str_cut(&rest, '\t'), &microseconds) != NUMBER_OK) {
        parser_skip(parser, line);
        return;
    }
    if (!parser->names)
        parser_begin_run(parser, &run, &time_column, 1);
    const bool is_declaration = enter_owner(parser, str_cut(&rest, '\t'));
    const name_id category = parser_frame(parser, str_cut(&rest, '\t'));
    TELL(parser, enter, 0, category, category, 0);
    if (rest.length > 0)
        TELL(parser, enter, 0, subject_name(parser, category, rest), category, 0);
    TELL(parser, add_cost, 0, 0, (struct decimal){microseconds, 0});
    if (rest.length > 0)
        TELL(parser, leave, 0, 0);
    TELL(parser, leave, 0, 0);
    if (is_declaration)
        TELL(parser, leave_detail, 0, 0);
    else
        TELL(parser, leave, 0, 0);
}

const struct format lean_times_format = {
    .name = "lean-times",
    .claims_line = claims_line,
    .line = read_line,
};
