#include "model/lives.h"

#include <math.h>

#include "base/bounds.h"
#include "model/sample_walk.h"

/* Recordings count whole milliseconds, and a birth is later than all that came before it. */
static const double before_birth = 0.0005;

/* A shorter stretch needs every sample that it has. */
enum { FEWEST_SPACINGS = 100 };

static struct life life_numbered(struct run *lane, size_t number)
{
    const struct marker *births = lane->births;
    return (struct life){
        lane,
        {number > 0 ? births[number].time : -INFINITY,
         number + 1 < lane->birth_count ? births[number + 1].time - before_birth : INFINITY},
        births[number].time,
        names_text(&lane->labels, births[number].text),
    };
}

struct lives lives_within(struct run *run, struct time_range range)
{
    struct lives lives = {0};
    size_t capacity = 0;
    for (size_t i = 0; i < run_lane_count(run); i++) {
        struct run *lane = run_lane(run, i);
        for (size_t number = 0; number < lane->birth_count; number++) {
            const struct life life = life_numbered(lane, number);
            if (life.birth > range.to || life.range.to < range.from)
                continue;
            RESERVE(lives.items, capacity, lives.count + 1);
            lives.items[lives.count++] = life;
        }
    }
    return lives;
}

struct life life_at(struct run *lane, double time)
{
    if (lane->birth_count == 0)
        return (struct life){lane, {-INFINITY, INFINITY}, 0, STR("")};
    size_t number = lane->birth_count - 1;
    while (number > 0 && lane->births[number].time > time)
        number--;
    return life_numbered(lane, number);
}

double life_length(const struct life *life)
{
    double end = life->birth;
    for (size_t i = 0; i < life->lane->column_count; i++) {
        if (!spec_is_of_one_process(&life->lane->columns[i]->spec) ||
            spec_has_bands(&life->lane->columns[i]->spec))
            continue;
        struct sample_walk walk = walk_begin(life->lane, i, life->range, GROUP_NONE);
        for (struct sample sample; walk_next(&walk, &sample);)
            end = MAX(end, sample.time);
        walk_end(&walk);
    }
    return end - life->birth;
}

struct scope life_scope(const struct life *life, struct scope scope)
{
    const struct run *lane = life->lane;
    scope.range = range_overlap(scope.range, life->range);
    scope.asked = range_overlap(scope.asked, life->range);
    const double spacing = lane->spec.thinned_spacing / 2;
    const double length =
        MIN(scope.range.to, lane->columns[0]->series ? lane->columns[0]->series->end : 0) -
        MAX(scope.range.from, life->birth);
    scope.spacing = length > FEWEST_SPACINGS * spacing ? spacing : 0;
    return scope;
}

static int64_t heap_peak(const struct run *lane)
{
    int64_t peak = 0;
    for (size_t i = 0; i < lane->column_count; i++) {
        const struct column *column = lane->columns[i];
        if (spec_is_of_one_process(&column->spec) && column->spec.is_preferred)
            peak = column->series->samples > 0 ? column->series->peak : peak;
    }
    return peak;
}

/* The margin keeps the screen from going to and fro between processes of one size. */
size_t run_largest_lane(struct run *run)
{
    size_t largest = 0;
    for (size_t i = 1; i < run_lane_count(run); i++) {
        const int64_t peak = heap_peak(run_lane(run, largest));
        if (heap_peak(run_lane(run, i)) / 2 > peak + (peak > 0 ? MIB : 0))
            largest = i;
    }
    return largest;
}
