#include "format/ghc/prof_run.h"

#include <inttypes.h>

static const struct run_spec run = {
    .format = "prof",
    .has_command_title = true,
    .time_unit = UNIT_SECONDS,
    .lacks_call_counts = true,
    .class_label = "module",
    .idle_frame = IDLE_FRAME,
};

const struct column_spec prof_columns[PROF_COLUMNS] = {
    [PROF_TIME] = {"time", UNIT_MICROSECONDS, .kind = COLUMN_SELF_COST},
    [PROF_ALLOC] = {"alloc", UNIT_BYTES, .kind = COLUMN_SELF_COST},
    [PROF_ENTRIES] = {.name = "entries", .kind = COLUMN_SELF_COST},
};

void prof_begin_run(struct parser *parser)
{
    parser_begin_run(parser, &run, prof_columns, PROF_COLUMNS);
}

int64_t prof_time(struct parser *parser, const struct prof_totals *totals, int64_t ticks)
{
    int64_t time;
    if (!__builtin_mul_overflow(ticks, totals->tick_microseconds, &time))
        return time;
    parser_note(parser, NOTE_FAILURE, "the time is too large: it overflows the limit of 63 bits");
    return 0;
}

void prof_add_exact(struct parser *parser, struct prof_totals *totals, enum prof_column column,
                    int64_t count)
{
    totals->sums[column] = add_saturating(totals->sums[column], count);
    const int64_t cost = column == PROF_TIME ? prof_time(parser, totals, count) : count;
    TELL(parser, add_cost, 0, column, (struct decimal){cost, 0});
}

void prof_check_sums(struct parser *parser, const struct prof_totals *totals)
{
    if (totals->sums[PROF_TIME] != totals->ticks || totals->sums[PROF_ALLOC] != totals->bytes)
        parser_note(parser, NOTE_DAMAGE,
                    "the tree adds up to %" PRId64 " ticks and %" PRId64
                    " bytes, but the header states %" PRId64 " and %" PRId64,
                    totals->sums[PROF_TIME], totals->sums[PROF_ALLOC], totals->ticks,
                    totals->bytes);
}
