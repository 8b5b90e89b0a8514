/* A query's findings, and the lines of source that they point to. */
#include <stdlib.h>

#include "base/source_file.h"
#include "leaks/findings.h"
#include "leaks/steady.h"
#include "query/cache.h"

struct drawn_findings {
    struct findings findings;
    struct steady_findings *steady; /* NULL unless the run is live */
};

struct request {
    struct evidence evidence;
    const struct verdict *verdict;
    const struct drawn_findings *before; /* for the same request, or NULL */
};

/* The verdict is the long part of the work. What is left is bounded, however many bands rise. */
static void *draw_findings(struct query *query, const void *given_request)
{
    const struct request *request = given_request;
    const struct series *series = request->evidence.series;
    struct drawn_findings *drawn = xcalloc(1, sizeof *drawn);
    findings_draw(&drawn->findings, &request->evidence, request->verdict);
    if (query->subject.is_live && series) {
        drawn->steady = xcalloc(1, sizeof *drawn->steady);
        if (request->before && request->before->steady)
            *drawn->steady = *request->before->steady;
        steady_update(drawn->steady, &drawn->findings, series->start, series->end);
    }
    return drawn;
}

static void free_findings(void *drawn)
{
    free(((struct drawn_findings *)drawn)->steady);
    free(drawn);
}

const struct findings *query_findings(struct query *query)
{
    static const struct recipe recipe = {{.free = free_findings}, draw_findings};
    static const struct findings none_yet = {.why_not = "the bands are still being judged"};
    static const struct findings no_column = {.why_not = "there is no data"};
    static const struct findings compiling = {.why_not = "a compiler's memory grows with its work"};
    if (query->column_count == 0)
        return &no_column;
    if (query->run->is_compilation && query->view->columns.count == 0)
        return &compiling;
    struct request request = {.evidence = query_evidence(query, query->columns[0])};
    uint64_t serial;
    request.verdict = query_verdict_on(query, &request.evidence, &serial);
    if (!request.verdict)
        return &none_yet;
    if (request.evidence.spec->is_of_snapshots && query->scope.group != GROUP_NONE)
        request.evidence = query_ungrouped_evidence(query, query->columns[0]);

    const struct scope *scope = &query->scope;
    const struct evidence *evidence = &request.evidence;
    const struct series *beside = evidence->account ? evidence->account : evidence->resident;
    const struct job_key key = {
        JOB_HASH(request.evidence.column, scope->group, job_bits(scope->asked.from),
                 job_bits(scope->asked.to), job_bits(scope->window),
                 job_bits(query_life(query).range.from)),
        JOB_HASH(serial, beside ? beside->id + beside->steps : 0, evidence->stage,
                 evidence->account ? evidence->series->id + evidence->slack->id
                                   : query->run->facts_revision)};
    request.before = cache_peek(&query->cache->findings, key.request);
    const struct drawn_findings *drawn =
        cache_get(query, &query->cache->findings, &recipe, key, &request);
    return drawn->steady ? &drawn->steady->shown : &drawn->findings;
}

const struct quote *query_quote(struct query *query, const struct source_place *place)
{
    struct query_cache *cache = query->cache;
    for (size_t i = 0; i < cache->quote_count; i++) {
        if (cache->quotes[i]->line == place->line && str_equal(cache->quotes[i]->file, place->file))
            return cache->quotes[i];
    }
    struct quote *quote = xcalloc(1, sizeof *quote);
    *quote = (struct quote){.file = place->file, .line = place->line};
    quote->path = source_file_find(query->view->source ? query->view->source : ".", place->file);
    if (quote->path)
        source_file_line(quote->path, place->line, &quote->text);
    cache->quotes = xresize(cache->quotes, cache->quote_count + 1, sizeof(struct quote *));
    return cache->quotes[cache->quote_count++] = quote;
}
