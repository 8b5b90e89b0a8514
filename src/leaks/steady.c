#include "leaks/steady.h"

#include <math.h>
#include <stdlib.h>

#include "leaks/findings.h"

/* The index of the finding that has a band in common with this one, or else the count. */
static size_t find_same(const struct findings *findings, const struct finding *finding)
{
    for (size_t i = 0; i < findings->count; i++) {
        for (size_t band = 0; band < finding->band_count; band++) {
            if (finding_has_band(&findings->items[i], finding->bands[band]))
                return i;
        }
    }
    return findings->count;
}

static void add(struct steady_findings *steady, const struct finding *finding, double found_at,
                double confident_at, double oldest)
{
    if (steady->shown.count == MAX_FINDINGS)
        return;
    const size_t index = steady->shown.count++;
    steady->shown.items[index] = *finding;
    steady->found_at[index] = found_at;
    steady->confident_at[index] = confident_at;
    if (confident_at >= oldest)
        steady->shown.items[index].growth.doubt = DOUBT_NONE;
}

static void rank(struct steady_findings *steady, const struct steady_findings *unranked)
{
    *steady = *unranked;
    findings_rank(&steady->shown);
    for (size_t i = 0; i < steady->shown.count; i++) {
        const size_t was = find_same(&unranked->shown, &steady->shown.items[i]);
        steady->found_at[i] = unranked->found_at[was];
        steady->confident_at[i] = unranked->confident_at[was];
    }
}

void steady_update(struct steady_findings *steady, const struct findings *latest, double start,
                   double now)
{
    const double oldest = now - STEADYING_PART * (now - start);
    const struct findings *before = &steady->shown;
    if (now < steady->time)
        steady->shown.count = 0;
    struct steady_findings *next = xcalloc(1, sizeof *next);
    next->time = now;

    for (size_t i = 0; i < latest->count; i++) {
        const struct finding *finding = &latest->items[i];
        const size_t was = find_same(before, finding);
        const bool is_same_kind = was < before->count && before->items[was].kind == finding->kind;
        add(next, finding, now,
            finding_is_confident(finding) ? now
            : is_same_kind                ? steady->confident_at[was]
                                          : -INFINITY,
            oldest);
    }
    for (size_t i = 0; i < before->count; i++) {
        if (steady->found_at[i] >= oldest && find_same(latest, &before->items[i]) == latest->count)
            add(next, &before->items[i], steady->found_at[i], steady->confident_at[i], oldest);
    }
    next->shown.why_not = next->shown.count > 0 ? NULL : latest->why_not;
    rank(steady, next);
    free(next);
}
