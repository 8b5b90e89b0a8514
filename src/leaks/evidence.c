#include "leaks/evidence.h"

size_t evidence_column(const struct run *run, size_t column)
{
    const size_t other = run_column_named(run, run->columns[column]->spec.judged_by);
    return other != NO_COLUMN ? other : column;
}

static const struct series *fetch(const struct run *run, size_t column, struct series_source source)
{
    return column != NO_COLUMN && run->columns[column]->series
               ? source.fetch(source.context, column)
               : NULL;
}

static size_t resident_column(const struct run *run)
{
    for (size_t i = 0; i < run->column_count; i++) {
        if (run->columns[i]->spec.is_resident_memory)
            return i;
    }
    return NO_COLUMN;
}

struct evidence evidence_gather(const struct run *run, size_t column, bool is_live,
                                struct series_source source)
{
    struct evidence evidence = {.run = run, .column = evidence_column(run, column)};
    const struct column *judged = run->columns[evidence.column];
    evidence.spec = &judged->spec;
    evidence.series = fetch(run, evidence.column, source);
    evidence.upper_bound = fetch(run, run_column_named(run, judged->spec.bounded_by), source);
    evidence.itemised = fetch(run, run_column_named(run, judged->spec.itemised_in), source);
    if (judged->spec.is_of_snapshots) {
        evidence.slack = fetch(run, run_column_named(run, "live-slack"), source);
        evidence.account = fetch(run, run_column_named(run, "account"), source);
    }
    evidence.majors = fetch(run, run_column_named(run, judged->spec.majors_in), source);
    evidence.blocks = fetch(run, run_column_named(run, judged->spec.blocks_in), source);
    if (!judged->spec.is_resident_memory)
        evidence.resident = fetch(run, resident_column(run), source);

    const bool reaches_end =
        !run->was_stopped && evidence.series && evidence.series->end >= judged->series->end;
    evidence.stage = is_live                         ? STAGE_LIVE
                     : run->has_ended && reaches_end ? STAGE_EXITED
                                                     : STAGE_STOPPED;
    return evidence;
}

struct evidence evidence_of_resident(const struct evidence *evidence)
{
    const size_t column = resident_column(evidence->run);
    return (struct evidence){
        .run = evidence->run,
        .stage = evidence->stage,
        .column = column,
        .spec = &evidence->run->columns[column]->spec,
        .series = evidence->resident,
    };
}
