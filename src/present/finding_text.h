/* Findings in words, for the screen and the reports. The texts are not yet safe to print. */
#ifndef HEAPTOP_PRESENT_FINDING_TEXT_H
#define HEAPTOP_PRESENT_FINDING_TEXT_H

#include "present/theme.h"
#include "query/query.h"

/* The parts of a finding, in the order in which they are shown. */
enum finding_part {
    PART_HEADLINE, /* "Leak: 8.0 MiB of byte arrays (ARR_WORDS), +61 KiB/s for 2m14s" */
    PART_DOUBT,
    PART_BANDS,
    PART_PATH,
    PART_ALSO,
    PART_CAUSE,
    PART_PLACE,
    PART_QUOTE, /* the line of source */
    PART_NEXT_STEP,
    FINDING_PARTS
};

/* Any part may be empty. */
struct finding_text {
    struct buffer parts[FINDING_PARTS];
};

struct finding_text finding_text_new(struct query *query, const struct finding *finding,
                                     bool is_ascii);
void finding_text_free(struct finding_text *text);

/* "App.inflight". The finding must have a trail. */
void describe_owner(const struct run *run, const struct finding *finding, struct buffer *text);
/* "src/Svc/Metrics.hs:12, near recordHit", or as much as is known. */
void describe_place(const struct source_place *place, struct buffer *text);

/* "2 leaks: byte arrays +61 KiB/s, thunks near recordHit +12 KiB/s". There must be a finding. */
void findings_summary(const struct run *run, const struct findings *findings, struct buffer *text);
/* Why there is no finding: a sentence or two. */
void findings_absence(struct query *query, const struct findings *findings, struct buffer *text);
/* The finding that the band belongs to, or NULL. */
const struct finding *finding_of_band(struct query *query, name_id band);
/* Red for a band in a confident finding. Any other suspect is drawn more quietly. */
enum role suspect_role(struct query *query, const struct suspect *suspect);

static inline enum role finding_role(const struct finding *finding)
{
    return finding_is_confident(finding) ? ROLE_ALARM : ROLE_WARNING;
}

#endif
