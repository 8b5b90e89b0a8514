#include "format/memory/heaptrack_sampler.h"

/* A sample costs as much as there are live stacks, so many of them get fewer samples. */
enum { STACKS_A_MILLISECOND = 20, SAMPLES_SO_FAR = 50, LONGEST_PERIOD_MS = 1000 };
/* A high between two samples gets one of its own if it is a record, or stands out by this part. */
enum { SPIKE_DIVISOR = 16 };

static void send_figure(const struct heaptrack_sampler *sampler, struct parser *parser,
                        size_t column, enum ledger_figure figure, double milliseconds)
{
    ledger_collect(&sampler->ledger, figure, &parser->sample);
    struct sample sample = sample_built(&parser->sample, milliseconds / 1000);
    sample.has_callers = column != HEAPTRACK_TEMPORARY;
    TELL(parser, add_sample, column, &sample);
    sample_builder_clear(&parser->sample);
}

static void send_samples(struct heaptrack_sampler *sampler, struct parser *parser)
{
    struct ledger *ledger = &sampler->ledger;
    const int64_t ends = MAX(sampler->sample_total, ledger->total);
    /* All that is known of its time is that it came after one reading of the clock. */
    if (ledger->high > ends &&
        (ledger->high > sampler->peak || ledger->high - ends > ends / SPIKE_DIVISOR))
        send_figure(sampler, parser, HEAPTRACK_MALLOC, LEDGER_AT_HIGH,
                    (double)sampler->high_clock + 0.5);
    send_figure(sampler, parser, HEAPTRACK_MALLOC, LEDGER_LIVE, (double)sampler->clock);
    send_figure(sampler, parser, HEAPTRACK_ALLOCATIONS, LEDGER_ALLOCATIONS, (double)sampler->clock);
    send_figure(sampler, parser, HEAPTRACK_TEMPORARY, LEDGER_TEMPORARY, (double)sampler->clock);

    sampler->peak = MAX(sampler->peak, ledger->high);
    sampler->dated_high = sampler->sample_total = ledger->total;
    sampler->sample_clock = sampler->clock;
    ledger_next_period(ledger);
}

static void move_clock(struct heaptrack_sampler *sampler, int64_t clock)
{
    if (sampler->ledger.high > sampler->dated_high) {
        sampler->dated_high = sampler->ledger.high;
        sampler->high_clock = sampler->clock;
    }
    sampler->clock = clock;
    sampler->has_events = false;
}

static bool is_sample_due(const struct heaptrack_sampler *sampler, const struct parser *parser)
{
    const int64_t waited = sampler->clock - sampler->sample_clock;
    if (parser->slice > 0)
        return (double)waited / 1000 >= parser->slice;
    return waited >= (int64_t)(sampler->ledger.listed_count / STACKS_A_MILLISECOND) ||
           waited >= MIN(sampler->clock / SAMPLES_SO_FAR, LONGEST_PERIOD_MS);
}

void heaptrack_sampler_advance(struct heaptrack_sampler *sampler, struct parser *parser,
                               int64_t clock)
{
    move_clock(sampler, clock);
    if (is_sample_due(sampler, parser))
        send_samples(sampler, parser);
}

void heaptrack_sampler_finish(struct heaptrack_sampler *sampler, struct parser *parser)
{
    if (sampler->has_events)
        move_clock(sampler, sampler->clock + 1);
    if (sampler->clock > sampler->sample_clock)
        send_samples(sampler, parser);
}
