#include "watch/monitor/pace.h"

#include "base/alloc.h"

#define LEAST_INTERVAL 0.1
/* The longer a process has been watched, the less a look adds: from a minute on, they thin out. */
#define LOOKS_IN_VIEW 600
#define LONGEST_LEAST_INTERVAL 2.0
/* The first look is wanted at once, so this much work for it is paid for afterwards. */
#define FIRST_CREDIT 1.0
/* The pause after a failure grows by this much each time, up to the least interval. */
#define RETRY_STEP 0.001
#define LONGEST_WAIT_FOR_MAJOR 1.0

static void note_success(struct pace *pace, struct attempt attempt)
{
    const uint32_t majors = attempt.major_collections - pace->major_collections;
    pace->major_period =
        pace->has_looked && majors > 0 ? (attempt.start - pace->last_time) / majors : 0;
    pace->first_time = pace->has_looked ? pace->first_time : attempt.start;
    pace->has_looked = true;
    pace->has_seen_objects = pace->has_seen_objects || attempt.has_seen_objects;
    pace->last_time = attempt.start;
    pace->major_collections = attempt.major_collections;
    pace->failures = 0;
}

/* The credit is given out little by little, so that it does not all go on the first moments. */
static double affordable_from(const struct pace *pace)
{
    if (!pace->has_seen_objects && pace->total_cost <= FIRST_CREDIT)
        return 0;
    return pace->paid_until - MIN(pace->credit, pace->total_cost / 2) / pace->share;
}

/* What a major collection has spoilt has the best chance just after the next one. */
static struct appointment after_failure(struct pace *pace, struct attempt attempt)
{
    if (pace->failures++ == 0)
        pace->first_failure = attempt;
    const double retry = attempt.end + MIN(pace->failures * RETRY_STEP, LEAST_INTERVAL);
    const double time = MAX(retry, affordable_from(pace));
    if (time > retry && pace->failures > 1)
        return (struct appointment){time, time + LONGEST_WAIT_FOR_MAJOR};
    /* The wait is no longer than the failures have lasted, in case the collections have ceased. */
    const bool are_frequent = attempt.major_collections > pace->first_failure.major_collections + 1;
    const double patience = MIN(attempt.end - pace->first_failure.start, LONGEST_WAIT_FOR_MAJOR);
    return (struct appointment){time, time + (are_frequent ? patience : 0)};
}

struct appointment pace_next(struct pace *pace, struct attempt attempt)
{
    const double start = attempt.start;
    pace->total_cost += attempt.cost;
    pace->paid_until = MAX(pace->paid_until, start) + attempt.cost / pace->share;
    /* An interval that the user chose may take more than the share, and builds up no debt. */
    if (pace->interval > 0)
        pace->paid_until = MIN(pace->paid_until, start + pace->interval / 2);
    if (!attempt.has_succeeded)
        return after_failure(pace, attempt);

    note_success(pace, attempt);
    const double least =
        CLAMP((start - pace->first_time) / LOOKS_IN_VIEW, LEAST_INTERVAL, LONGEST_LEAST_INTERVAL);
    const double earliest =
        pace->interval > 0 ? start + pace->interval : MAX(start + least, affordable_from(pace));
    /* Just after a major collection there is the least garbage, and the most time to finish. */
    const double patience =
        pace->interval > 0 ? pace->interval / 4 : MAX(earliest - start, LONGEST_WAIT_FOR_MAJOR / 2);
    const bool soon = pace->major_period <= MIN(patience, LONGEST_WAIT_FOR_MAJOR);
    return (struct appointment){earliest, earliest + (soon ? 1.5 * pace->major_period : 0)};
}
