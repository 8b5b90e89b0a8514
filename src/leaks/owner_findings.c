#include "leaks/owner_findings.h"

#include <stdlib.h>

#include "leaks/climb.h"
#include "leaks/growth.h"
#include "leaks/leak.h"
#include "leaks/place.h"
#include "leaks/trail.h"

struct growths {
    struct band_growth items[MAX_GROWING_BANDS];
    size_t count;
};

static int largest_first(const void *left, const void *right)
{
    const struct band_growth *a = left;
    const struct band_growth *b = right;
    return a->growth.gained != b->growth.gained ? ORDER(b->growth.gained, a->growth.gained)
                                                : ORDER(a->band, b->band);
}

/* A few snapshots can fall in line by chance, so they must show more. */
static double least_gain(const struct evidence *evidence)
{
    const double peak = (double)evidence->series->peak;
    if (evidence->series->samples < SURE_SNAPSHOTS)
        return MAX(FEW_SNAPSHOTS_SHARE * peak, FEW_SNAPSHOTS_BYTES);
    return CLAMP(LEAK_MIN_SHARE * peak, LEAK_MIN_BYTES, LEAK_AMPLE_BYTES);
}

static bool measure_rise(const struct evidence *evidence, const struct floor_line *line,
                         struct growth *growth)
{
    struct rise rise;
    if (!leak_rises(evidence, line, &rise))
        return false;
    *growth = growth_of_leak(evidence, line, rise);
    return true;
}

/* `series` goes with the evidence's own, sample by sample. */
static void gather(struct growths *growths, const struct evidence *evidence,
                   const struct series *series, enum finding_kind kind, double least)
{
    growths->count = 0;
    for (size_t band = 0; band < series->band_count && growths->count < MAX_GROWING_BANDS; band++) {
        struct band_growth *next = &growths->items[growths->count];
        struct floor_line line;
        struct growth leak;
        if ((double)series_band_peak(series, band) < least)
            continue;
        leak_snapshot_floor(&line, evidence, series, band);
        next->band = series->bands[band].name;
        const bool grows = kind != FINDING_BUILDUP
                               ? measure_rise(evidence, &line, &next->growth)
                               : series->samples >= LEAK_MIN_SAMPLES &&
                                     !measure_rise(evidence, &line, &leak) &&
                                     growth_of_buildup(evidence, &line, &next->growth);
        growths->count += grows && next->growth.gained >= least;
    }
    sort_array(growths->items, growths->count, sizeof *growths->items, largest_first);
}

/* A snapshot with unread objects may lack a whole owner, so a neighbour is better. */
static size_t whole_snapshot_near(const struct snapshot_log *log, size_t index, size_t towards)
{
    for (size_t at = index, tries = 0; at != towards && tries < UNREAD_NEIGHBOURS; tries++) {
        if (log->marks[at].unread == 0)
            return at;
        at = towards > at ? at + 1 : at - 1;
    }
    return index;
}

/* The map is kept if it is of the same two snapshots. */
static bool open_map(struct trail_map *map, const struct snapshot_log *log,
                     const struct growth *growth)
{
    size_t first = snapshot_log_from(log, growth->since);
    size_t last = snapshot_log_until(log, growth->until);
    if (first == NO_SNAPSHOT || last == NO_SNAPSHOT || first >= last)
        return false;
    first = whole_snapshot_near(log, first, last);
    last = whole_snapshot_near(log, last, first);
    if (map->paths && map->before.time == log->marks[first].time &&
        map->after.time == log->marks[last].time)
        return true;
    trail_map_free(map);
    *map = (struct trail_map){&log->paths, snapshot_log_read(log, first),
                              snapshot_log_read(log, last - 1), snapshot_log_read(log, last)};
    trail_map_begin(map);
    return true;
}

struct drawing {
    const struct evidence *evidence;
    struct findings *findings;
    struct trail_map map;
};

static name_id owner_of_band(const struct run *run, name_id band)
{
    const name_id owner = names_find(&run->snapshots.paths.texts, names_text(&run->names, band));
    return owner == NO_NAME ? NO_TEXT : owner;
}

/* A job may have to gather data until its end. It never has to pile up its own thunks, or threads.
 */
static bool may_be_needed(const struct trail *trail)
{
    return trail->sort != SORT_OF_THREADS && trail->sort != SORT_OF_FRAGMENTS &&
           !(trail->has_own_code &&
             (trail->sort == SORT_OF_THUNKS || trail->sort == SORT_OF_SLICES));
}

static struct finding finding_of(struct drawing *drawing, enum finding_kind kind,
                                 struct band_growth growth)
{
    const struct evidence *evidence = drawing->evidence;
    const struct run *run = evidence->run;
    struct finding finding = {kind, evidence->column, growth.growth, {growth.band}, 1};
    if (!open_map(&drawing->map, &run->snapshots, &growth.growth) ||
        !trail_follow(&drawing->map,
                      growth.band == NO_NAME ? NO_TEXT : owner_of_band(run, growth.band),
                      kind == FINDING_FRAGMENTATION, &finding.trail))
        return finding;
    finding.trail.seconds = drawing->map.after.time - drawing->map.before.time;
    finding.place = place_of_trail(&run->snapshots.paths, &finding.trail);
    finding.has_ended_growing =
        evidence->stage == STAGE_EXITED && kind != FINDING_BUILDUP && may_be_needed(&finding.trail);
    if (kind == FINDING_LEAK && finding.trail.sort == SORT_OF_THREADS)
        finding.kind = FINDING_THREADS;
    /* Threads are no cache. They pile up at the pace of the load, which may well fall. */
    if (finding.kind == FINDING_THREADS && finding.growth.doubt == DOUBT_SLOWING &&
        !climb_has_levelled_off(&finding.growth.floor, finding.growth.since))
        finding.growth.doubt = DOUBT_NONE;
    if (finding.has_ended_growing && finding_is_confident(&finding) &&
        (!finding.trail.has_own_code || finding.trail.seconds < BRIEF_LIVE_SECONDS))
        finding.growth.doubt = DOUBT_MAY_BE_NEEDED;
    return finding;
}

/* Two owners that gain the same objects are one cause. */
static bool join_earlier(struct drawing *drawing, const struct finding *finding)
{
    for (size_t i = 0; i < drawing->findings->count && finding_has_trail(finding); i++) {
        struct finding *earlier = &drawing->findings->items[i];
        const name_id ours = finding->trail.owner;
        const name_id theirs = earlier->trail.owner;
        const int64_t shared = trail_shared_gain(&drawing->map, ours, theirs) +
                               trail_shared_gain(&drawing->map, theirs, ours);
        if (!finding_has_trail(earlier) || earlier->band_count == MAX_FINDING_BANDS ||
            (earlier->kind == FINDING_BUILDUP) != (finding->kind == FINDING_BUILDUP) ||
            (double)shared < JOIN_MIN_SHARE * finding->growth.gained)
            continue;
        earlier->bands[earlier->band_count++] = finding->bands[0];
        earlier->growth.gained += finding->growth.gained;
        earlier->growth.rate += finding->growth.rate;
        return true;
    }
    return false;
}

static bool is_reported(const struct findings *findings, name_id band)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (finding_has_band(&findings->items[i], band))
            return true;
    }
    return false;
}

static void add_all(struct drawing *drawing, const struct growths *growths, enum finding_kind kind)
{
    struct findings *findings = drawing->findings;
    double largest = 0;
    for (size_t i = 0; i < growths->count && findings->count < MAX_FINDINGS; i++) {
        const struct band_growth *growth = &growths->items[i];
        if (growth->growth.gained < LEAK_BESIDE_LARGEST * largest ||
            is_reported(findings, growth->band))
            continue;
        const struct finding finding = finding_of(drawing, kind, *growth);
        largest = MAX(largest, finding_is_confident(&finding) ? growth->growth.gained : 0);
        if (!join_earlier(drawing, &finding))
            findings->items[findings->count++] = finding;
    }
}

/* Slack that only keeps pace with a leak of small ByteStrings is a part of that leak. */
static void drop_slack_of_leaks(struct growths *slack, const struct growths *leaks)
{
    size_t kept = 0;
    for (size_t i = 0; i < slack->count; i++) {
        double leaked = 0;
        for (size_t at = 0; at < leaks->count; at++)
            leaked +=
                leaks->items[at].band == slack->items[i].band ? leaks->items[at].growth.gained : 0;
        if (slack->items[i].growth.gained > SLACK_PER_LEAKED_BYTE * leaked)
            slack->items[kept++] = slack->items[i];
    }
    slack->count = kept;
}

/* Data that several owners reach can be counted with one now and with another next time. */
static void add_spread_leak(struct drawing *drawing)
{
    const struct evidence *evidence = drawing->evidence;
    struct floor_line line;
    struct band_growth total = {NO_NAME};
    leak_snapshot_floor(&line, evidence, evidence->series, NO_BAND);
    if (!measure_rise(evidence, &line, &total.growth) ||
        total.growth.gained <
            MAX(least_gain(evidence), SPREAD_OWNERS_SHARE * (double)evidence->series->peak))
        return;
    struct finding finding = finding_of(drawing, FINDING_LEAK, total);
    const struct run *run = evidence->run;
    finding.bands[0] =
        names_find(&run->names, owner_paths_text(&run->snapshots.paths, finding.trail.owner));
    finding.is_spread = true;
    if (finding_has_trail(&finding) && finding.bands[0] != NO_NAME)
        drawing->findings->items[drawing->findings->count++] = finding;
}

static void add_off_heap(struct findings *findings, const struct evidence *evidence)
{
    const struct series *account = evidence->account;
    const size_t band = series_band_of(
        account, names_find(account->names, str_of(account_part_words[ACCOUNT_OUTSIDE_HEAP])));
    struct floor_line line;
    struct growth growth;
    if (band == NO_BAND || !evidence->resident || findings->count == MAX_FINDINGS)
        return;
    leak_snapshot_floor(&line, evidence, account, band);
    /* In the later half, the code has been paged in. */
    if (!measure_rise(evidence, &line, &growth) ||
        floor_gain(&line, 0.5, 1) <
            MAX(OFF_HEAP_MIN_BYTES, OFF_HEAP_MIN_SHARE * (double)account->peak))
        return;
    const size_t column = evidence_of_resident(evidence).column;
    findings->items[findings->count++] = (struct finding){
        FINDING_OFF_HEAP, column, growth, {evidence->run->columns[column]->own_band}, 1};
}

bool owners_stand_still(const struct evidence *evidence)
{
    const struct series *const all[] = {evidence->series, evidence->slack};
    const struct series *live = evidence->series;
    bool is_still = live->samples > 1 && live->end - live->start >= BRIEF_STOPPED_SECONDS;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        is_still = is_still &&
                   (double)(all[i]->peak - all[i]->lowest) <
                       CLAMP(LEAK_MIN_SHARE * (double)live->peak, LEAK_MIN_BYTES, LEAK_AMPLE_BYTES);
    return is_still;
}

void owner_findings_draw(struct findings *findings, const struct evidence *evidence)
{
    struct drawing drawing = {evidence, findings};
    struct growths *leaks = xcalloc(2, sizeof *leaks);
    struct growths *others = leaks + 1;
    const double least = least_gain(evidence);
    const double peak = (double)evidence->series->peak;
    gather(leaks, evidence, evidence->series, FINDING_LEAK, least);
    gather(others, evidence, evidence->slack, FINDING_FRAGMENTATION,
           MAX(MAX(least, SLACK_MIN_BYTES), SLACK_MIN_SHARE * peak));
    drop_slack_of_leaks(others, leaks);
    add_all(&drawing, others, FINDING_FRAGMENTATION);
    if (leaks->count > 0 && (evidence->series->samples < FLOOR_MIN_SAMPLES ||
                             !growth_has_moved(evidence, leaks->items, leaks->count)))
        add_all(&drawing, leaks, FINDING_LEAK);
    if (findings->count == 0)
        add_spread_leak(&drawing);
    gather(others, evidence, evidence->series, FINDING_BUILDUP,
           MAX(least, BUILDUP_MIN_SHARE * peak));
    add_all(&drawing, others, FINDING_BUILDUP);
    add_off_heap(findings, evidence);
    trail_map_free(&drawing.map);
    free(leaks);
}
