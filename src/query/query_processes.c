/* Which GHC process of a run is looked at, and what there is to say of the others. */
#include <stdlib.h>

#include "query/cache.h"

bool query_is_of_one_process(const struct query *query)
{
    const struct run *run = query->run;
    /* The first lane stands for all while it has nothing but resident memory. */
    return query->column_count > 0 &&
           (spec_is_of_one_process(query_spec(query)) ||
            (query->view->columns.count == 0 && query_spec(query)->is_resident_memory &&
             !run->is_compilation));
}

void query_visit_lives(struct query *query, life_visitor *visit, void *context)
{
    struct run *whole = query->subject.whole ? query->subject.whole : query->run;
    struct lives lives = lives_within(whole, query->scope.range);
    const struct life own = query_life(query);
    visit(query, context);
    for (size_t i = 0; i < lives.count && query_is_of_one_process(query); i++) {
        const struct life *life = &lives.items[i];
        if (life->lane == own.lane && life->range.from == own.range.from)
            continue;
        struct view view = *query->view;
        struct subject subject = query->subject;
        struct query other = {&view};
        view.range = range_overlap(query->scope.range, life->range);
        view.window = 0;
        subject.run = life->lane;
        subject.whole = whole;
        subject.waits = true;
        query_update(&other, subject);
        if (other.column_count > 0 &&
            (spec_is_of_one_process(query_spec(&other)) || other.run->column_count == 1))
            visit(&other, context);
        query_free(&other);
    }
    free(lives.items);
}

bool query_has_several_lives(const struct query *query)
{
    const struct run *whole = query->subject.whole ? query->subject.whole : query->run;
    return whole->other_lane_count > 0 || whole->birth_count > 1;
}

struct worst_leak {
    struct run *lane;
    bool is_sure;
    double gained;
};

static void weigh_findings(struct query *query, void *context)
{
    struct worst_leak *worst = context;
    const struct findings *findings = query_findings(query);
    if (findings->count == 0)
        return;
    const struct worst_leak own = {query->run, finding_is_confident(&findings->items[0]),
                                   findings->items[0].growth.gained};
    if (own.is_sure != worst->is_sure ? own.is_sure : own.gained > worst->gained)
        *worst = own;
}

void query_turn_to_main_process(struct query *query)
{
    struct subject subject = query->subject;
    if (run_lane_count(subject.run) == 1 || !query_is_of_one_process(query))
        return;
    struct worst_leak worst = {run_lane(subject.run, run_largest_lane(subject.run))};
    query_visit_lives(query, weigh_findings, &worst);
    subject.whole = subject.run;
    subject.run = worst.lane;
    query_update(query, subject);
}
