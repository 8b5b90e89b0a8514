#include "compare/leak_count.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "format/band_name.h"
#include "leaks/findings.h"
#include "model/match.h"

enum { NAMED = 3, NAME_CELLS = 60 };

struct tally {
    const struct leak_question *question;
    struct scope scope;
    struct range_query *ranges; /* by column; they own the series of the evidence */
    struct evidence evidence;
    struct verdict verdict;
    bool *matches; /* by band */
    size_t match_count;
    size_t count;
    struct buffer names; /* of the first few */
};

static const struct series *fetch_series(void *context, size_t column)
{
    struct tally *tally = context;
    return range_series(&tally->ranges[column], tally->question->run, column, tally->scope);
}

static void tally_begin(struct tally *tally, const struct leak_question *question)
{
    *tally = (struct tally){question, question->scope,
                            xcalloc(question->run->column_count, sizeof *tally->ranges)};
    /* Snapshots are judged by owner, however they are shown. */
    if (question->run->columns[evidence_column(question->run, question->column)]
            ->spec.is_of_snapshots)
        tally->scope.group = GROUP_NONE;
    tally->evidence = evidence_gather(question->run, question->column, question->is_live,
                                      (struct series_source){fetch_series, tally});
    tally->verdict = leak_judge(&tally->evidence);
    const struct series *series = tally->evidence.series;
    if (series && question->band) {
        tally->matches = xcalloc(series->band_count, sizeof *tally->matches);
        tally->match_count = match_bands(question->band, series, tally->matches);
    }
}

static void tally_free(struct tally *tally)
{
    for (size_t i = 0; i < tally->question->run->column_count; i++)
        range_query_free(&tally->ranges[i]);
    free(tally->ranges);
    verdict_free(&tally->verdict);
    free(tally->matches);
    buffer_free(&tally->names);
}

static bool can_count(struct tally *tally, const char *why_not, struct buffer *account)
{
    const char *word = tally->question->band;
    if (why_not)
        return fail(account, "%s", why_not);
    if (tally->match_count > 0 || !word || tally->question->may_match_nothing)
        return true;
    *tally->question->matches_nothing = true;
    return fail(account, "no band matches \"%s\"", word);
}

static bool is_asked_about(const struct tally *tally, const name_id *names, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        const size_t band = series_band_of(tally->evidence.series, names[i]);
        if (!tally->question->band || (band != NO_BAND && tally->matches[band]))
            return true;
    }
    return false;
}

static void tally_add(struct tally *tally, size_t column, name_id band, double rate)
{
    const struct run *run = tally->question->run;
    if (tally->count++ >= NAMED)
        return;
    buffer_add(&tally->names, tally->count > 1 ? STR(", ") : STR(": "));
    utf8_add_safe(&tally->names,
                  utf8_head(band_name_without_id(names_text(&run->names, band)), NAME_CELLS));
    buffer_printf(&tally->names, " %s%s",
                  format_rate(rate, tally->verdict.unit, run->spec.time_unit).text,
                  run_own_rate(run, column, rate).label);
}

bool count_suspects(const struct leak_question *question, size_t *count, struct buffer *account)
{
    struct tally tally;
    tally_begin(&tally, question);
    const bool is_judged = can_count(&tally, tally.verdict.why_not, account);
    for (size_t i = 0; is_judged && i < tally.verdict.count; i++) {
        const struct suspect *suspect = &tally.verdict.suspects[i];
        if (is_asked_about(&tally, &suspect->name, 1))
            tally_add(&tally, question->column, suspect->name, suspect->rate);
    }
    if (is_judged)
        buffer_printf(account, "%zu%s", tally.count, buffer_text(&tally.names));
    *count = tally.count;
    tally_free(&tally);
    return is_judged;
}

static bool is_counted(const struct tally *tally, const struct finding *finding)
{
    return finding->kind != FINDING_BUILDUP &&
           is_asked_about(tally, finding->bands, finding->band_count);
}

/* Whoever sets a budget on a job says that it needs no more as it goes. */
static bool is_doubted(const struct finding *finding)
{
    return !finding_is_confident(finding) && finding->growth.doubt != DOUBT_MAY_BE_NEEDED;
}

struct doubted count_doubted(const struct leak_question *question)
{
    struct tally tally;
    tally_begin(&tally, question);
    struct findings *findings = xcalloc(1, sizeof *findings);
    findings_draw(findings, &tally.evidence, &tally.verdict);
    struct doubted doubted = {0};
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if (!is_counted(&tally, finding) || !is_doubted(finding))
            continue;
        doubted.unsuspected += !verdict_find(&tally.verdict, finding->bands[0]);
        doubted.fastest = MAX(doubted.fastest, finding->growth.rate);
        if (doubted.count++ == 0)
            tally_add(&tally, finding->column, finding->bands[0], finding->growth.rate);
    }
    doubted.first = label_printf("%s", doubted.count > 0 ? buffer_text(&tally.names) + 2 : "");
    free(findings);
    tally_free(&tally);
    return doubted;
}

bool count_findings(const struct leak_question *question, size_t *count, struct buffer *account)
{
    struct tally tally;
    tally_begin(&tally, question);
    struct findings *findings = xcalloc(1, sizeof *findings);
    findings_draw(findings, &tally.evidence, &tally.verdict);
    /* A guess from a few samples must not let a run pass. */
    const bool is_guess =
        findings->count > 0 && findings->items[0].growth.doubt == DOUBT_FEW_SAMPLES;
    const bool is_judged =
        can_count(&tally, is_guess ? tally.verdict.why_not : findings->why_not, account);
    for (size_t i = 0; is_judged && i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        if (is_counted(&tally, finding) && !is_doubted(finding))
            tally_add(&tally, finding->column, finding->bands[0], finding->growth.rate);
    }
    if (is_judged)
        buffer_printf(account, "%zu%s", tally.count, buffer_text(&tally.names));
    *count = tally.count;
    free(findings);
    tally_free(&tally);
    return is_judged;
}
