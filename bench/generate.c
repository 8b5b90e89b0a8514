/* Writes a benchmark input to standard output. The same arguments always give the same bytes. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/bounds.h"
#include "base/buffer.h"
#include "base/number.h"
#include "base/units.h"

enum { NAME_LENGTH = 35, CLASSES = 300, DEEPEST_SPAN = 8 };

struct source {
    char name[NAME_LENGTH + 1];
    uint64_t value;
};

/* SplitMix64, from a fixed seed. */
static uint64_t random_below(uint64_t limit)
{
    static uint64_t state = 1992;
    uint64_t bits = state += UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (bits ^ bits >> 31) % limit;
}

/* Cost-centre stacks of 35 characters, whose sizes span four powers of ten. */
static struct source *new_bands(size_t count)
{
    struct source *bands = xcalloc(count, sizeof *bands);
    for (size_t i = 0; i < count; i++) {
        char *name = bands[i].name;
        for (int at = snprintf(name, NAME_LENGTH, "(%zu)", i + 100); at < NAME_LENGTH; at++)
            name[at] = at % 9 == 5 && at > 9 ? '/' : (char)('a' + random_below(26));
        bands[i].value = UINT64_C(1024) << random_below(14);
    }
    return bands;
}

static uint64_t next_size(const struct source *band)
{
    return (band->value + random_below(band->value / 4)) / 8 * 8;
}

static void write_hp(uint64_t samples, size_t band_count, bool half_present)
{
    struct source *bands = new_bands(band_count);
    printf("JOB \"bench +RTS -hc\"\nDATE \"Thu Jan  1 00:00 2026\"\n"
           "SAMPLE_UNIT \"seconds\"\nVALUE_UNIT \"bytes\"\n"
           "BEGIN_SAMPLE 0.000000\nEND_SAMPLE 0.000000\n");
    for (uint64_t sample = 1; sample <= samples; sample++) {
        printf("BEGIN_SAMPLE %.6f\n", (double)sample / 10);
        for (size_t i = 0; i < band_count; i++) {
            if (!half_present || random_below(2))
                printf("%s\t%" PRIu64 "\n", bands[i].name, next_size(&bands[i]));
        }
        printf("END_SAMPLE %.6f\n", (double)sample / 10);
    }
    printf("BEGIN_SAMPLE %.6f\n", (double)(samples + 1) / 10);
    printf("END_SAMPLE %.6f\n", (double)(samples + 1) / 10);
    free(bands);
}

static void write_long_hp(uint64_t samples)
{
    write_hp(samples, 200, false);
}

static void write_wide_hp(uint64_t samples)
{
    write_hp(samples, 20000, true);
}

static void write_narrow_hp(uint64_t samples)
{
    write_hp(samples, 4, false);
}

/* Classes come in random order, a few of them far more often than the rest. */
static void write_memlog(uint64_t events)
{
    struct source classes[CLASSES] = {0};
    uint64_t alive[CLASSES] = {0};
    for (size_t i = 0; i < CLASSES; i++) {
        const uint64_t length = 10 + random_below(12);
        for (size_t at = 0; at < length; at++)
            classes[i].name[at] = at == 4 || at == 5 ? ':' : (char)('a' + random_below(26));
        classes[i].value = 16 + 8 * random_below(16);
    }
    for (uint64_t event = 0; event < events; event++) {
        if (event % 1000 == 0)
            printf("# %.6f\n", (double)event / 500 + 0.5);
        const uint64_t class = random_below(1 + random_below(CLASSES));
        const bool is_free = alive[class] > 0 && random_below(5) < 2;
        alive[class] = is_free ? alive[class] - 1 : alive[class] + 1;
        printf("%c\t%" PRIu64 "\t%s\n", is_free ? '-' : '+', classes[class].value,
               classes[class].name);
    }
}

static void write_span_event(const char *name, char phase, const char *ending)
{
    static uint64_t time = UINT64_C(1767225600000000);
    time += 1 + random_below(60);
    printf("\"name\": \"%s\", \"ph\": \"%c\", \"ts\": %" PRIu64
           ", \"pid\": 4242, \"tid\": 4242 }%s",
           name, phase, time, ending);
}

static void write_span_end(const char *name, bool with_costs)
{
    printf("{ ");
    if (with_costs)
        printf("\"args\": { \"subtimes\": {  }, \"major_words\": \"0 w\", \"minor_words\": "
               "\"%.3G w\", \"major_collect\": 0, \"minor_collect\": 0 }, ",
               (double)(random_below(4) * random_below(100000)));
    write_span_event(name, 'E', ",\n");
}

/* Returns the number of events. Each kind of span calls two others. */
static uint64_t write_command(uint64_t line, bool all_with_costs)
{
    static const char *const names[] = {"interp",     "kernel",      "unification",
                                        "Conversion", "pretyping",   "typeclass search",
                                        "Typeops",    "tactic_eval", "intern"};
    printf("{ \"args\": { \"cmd\": \"Chars %" PRIu64 " - %" PRIu64 " [apply~lemma_%" PRIu64
           ".] \", \"line\": \"%" PRIu64 "\" }, ",
           line * 40, line * 40 + 18, line, line);
    write_span_event("command", 'B', ",\n");
    size_t open[DEEPEST_SPAN + 1] = {0};
    size_t depth = 0;
    uint64_t events = 2;
    for (; events < 1000 || depth > 0; events++) {
        if (events < 1000 && (depth == 0 || (depth < DEEPEST_SPAN && random_below(5) < 2))) {
            open[depth + 1] = (2 * open[depth] + random_below(2)) % COUNT_OF(names);
            printf("{ ");
            write_span_event(names[open[++depth]], 'B', ",\n");
        } else {
            write_span_end(names[open[depth--]], all_with_costs);
        }
    }
    write_span_end("command", true);
    return events;
}

/* A longer trace runs the same 1,300 commands again, each time with other calls inside. */
static void write_coq_trace(uint64_t events, bool all_with_costs)
{
    printf("{ \"traceEvents\": [\n{ ");
    write_span_event("process", 'B', ",\n");
    for (uint64_t written = 2, command = 0; written < events; command++)
        written += write_command(1 + command % 1300, all_with_costs);
    printf("{ ");
    write_span_event("process", 'E', "],\n\"displayTimeUnit\": \"us\" }\n");
}

static void write_trace(uint64_t events)
{
    write_coq_trace(events, false);
}

static void write_trace_with_costs(uint64_t events)
{
    write_coq_trace(events, true);
}

static void add_number(struct buffer *bytes, uint64_t number, int size)
{
    while (size-- > 0)
        buffer_add_char(bytes, (char)(number >> 8 * size));
}

static void add_event(struct buffer *bytes, uint64_t id, uint64_t time)
{
    add_number(bytes, id, 2);
    add_number(bytes, time, 8);
}

static void flush_bytes(struct buffer *bytes)
{
    fwrite(bytes->bytes, 1, bytes->length, stdout);
    buffer_truncate(bytes, 0);
}

/* Each census of 200 bands is a block of its own. */
static void write_eventlog(uint64_t censuses)
{
    enum { BLOCK = 18, LIVE = 51, BEGIN = 162, BAND = 164, END = 165, BANDS = 200 };
    static const uint16_t sizes[][2] = {
        {BLOCK, 14}, {LIVE, 12}, {BEGIN, 8}, {BAND, 0xFFFF}, {END, 8}};
    struct source *bands = new_bands(BANDS);
    struct buffer head = {0};
    struct buffer block = {0};
    buffer_add(&head, STR("hdrbhetb"));
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        buffer_add(&head, STR("etb\0"));
        add_number(&head, sizes[i][0], 2);
        add_number(&head, sizes[i][1], 2);
        add_number(&head, 0, 8); /* no description and no extension */
        buffer_add(&head, STR("ete\0"));
    }
    buffer_add(&head, STR("hetehdredatb"));

    for (uint64_t census = 1; census <= censuses; census++) {
        const uint64_t time = census * 100000000;
        uint64_t total = 0;
        add_event(&block, BEGIN, time);
        add_number(&block, 0, 8);
        for (size_t i = 0; i < BANDS; i++) {
            const uint64_t size = next_size(&bands[i]);
            total += size;
            add_event(&block, BAND, time + i);
            add_number(&block, 1 + 8 + sizeof bands[i].name, 2);
            add_number(&block, 0, 1);
            add_number(&block, size, 8);
            buffer_add(&block, (struct str){bands[i].name, sizeof bands[i].name});
        }
        add_event(&block, END, time + BANDS);
        add_number(&block, 0, 8);
        add_event(&block, LIVE, time + BANDS);
        add_number(&block, 0, 4);
        add_number(&block, total, 8);

        add_event(&head, BLOCK, time);
        add_number(&head, 24 + block.length, 4);
        add_number(&head, time + BANDS, 8);
        add_number(&head, 0xFFFF, 2);
        flush_bytes(&head);
        flush_bytes(&block);
    }
    add_number(&head, 0xFFFF, 2);
    flush_bytes(&head);
    buffer_free(&head);
    buffer_free(&block);
    free(bands);
}

/*
 * A heap of up to 50,000 blocks that are replaced at random, from 5,000 stacks some ten frames deep
 * with four sizes each. The clock moves every 20,000 events, as it does under a busy program.
 */
static void write_heaptrack(uint64_t events)
{
    enum { FUNCTIONS = 1000, STACKS = 5000, KINDS = 4 * STACKS, BLOCKS = 50000, TICK = 20000 };
    printf("v 10400 3\nX ./bench\nI 1000 100000\ns 7 ./bench\ns 7 bench.c\n");
    for (unsigned i = 0; i < FUNCTIONS; i++)
        printf("s c function%04u\ni %x 1 %x 2 %x\n", i, 0x400000 + i, i + 3, i + 1);
    for (uint64_t i = 0; i < STACKS; i++)
        printf("t %" PRIx64 " %" PRIx64 "\n", 1 + random_below(FUNCTIONS), random_below(i + 1));
    for (unsigned i = 0; i < KINDS; i++)
        printf("a %x %x\n", 16U << i % 4, 1 + i / 4);
    uint64_t *kind_after = xcalloc(BLOCKS, sizeof *kind_after);
    for (uint64_t i = 1; i <= events; i++) {
        uint64_t *block = &kind_after[random_below(BLOCKS)];
        const uint64_t kind = *block > 0 ? *block - 1 : random_below(KINDS);
        printf("%c %" PRIx64 "\n", *block > 0 ? '-' : '+', kind);
        *block = *block > 0 ? 0 : kind + 1;
        if (i % TICK == 0)
            printf("c %" PRIx64 "\nR 1000\n", i / TICK * 10);
    }
    printf("# strings: %d\n# ips: %d\n", FUNCTIONS + 2, FUNCTIONS);
    free(kind_after);
}

/* Stacks of four to eleven frames, nearly all distinct. */
static void write_folded(uint64_t stacks)
{
    for (; stacks > 0; stacks--) {
        printf("main;phase%" PRIu64, random_below(8));
        for (uint64_t depth = 2 + random_below(8); depth > 0; depth--)
            printf(";f%" PRIu64, random_below(depth > 1 ? 4 : 50000));
        printf(" %" PRIu64 "\n", 1 + random_below(1000));
    }
}

/* A report of +RTS -P over 20,000 cost centres, in which every row is a stack of its own. */
static void write_prof(uint64_t rows)
{
    enum { CENTRES = 20000, MODULES = 500, DEEPEST_ROW = 40, TICK_EVERY = 10, ROW_BYTES = 4096 };
    printf("\tThu Jan  1 00:00 2026 Time and Allocation Profiling Report  (Final)\n\n"
           "\t   bench +RTS -P -RTS\n\n"
           "\ttotal time  = %.2f secs   (%" PRIu64 " ticks @ 1000 us, 1 processor)\n",
           (double)rows / TICK_EVERY / 1000, rows / TICK_EVERY);
    printf("\ttotal alloc = %s bytes  (excludes profiling overheads)\n\n",
           format_grouped(rows * ROW_BYTES).text);
    printf("%-60s %-20s %-36s no. entries %%time %%alloc %%time %%alloc ticks bytes\n\n",
           "COST CENTRE", "MODULE", "SRC");
    int depth = 0;
    for (uint64_t row = 1; row <= rows; row++) {
        const int centre = (int)random_below(CENTRES);
        const int module = centre % MODULES;
        printf("%*s%-*s %-20s %-36s %7" PRIu64 " %11" PRIu64
               "    0.0    0.0     0.0    0.0 %6d %9d\n",
               depth, "", 60 - depth, label_printf("function%d", centre).text,
               label_printf("Bench.Module%d", module).text,
               label_printf("src/Bench/Module%d.hs:%d:1-40", module, centre / MODULES + 1).text,
               row, random_below(100000), row % TICK_EVERY == 0, ROW_BYTES);
        const int rise = random_below(2) ? 0 : (int)random_below(5);
        depth = CLAMP(depth + 1 - rise, 1, DEEPEST_ROW);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*write)(uint64_t count);
    } kinds[] = {
        {"long", write_long_hp},        {"wide", write_wide_hp}, {"narrow", write_narrow_hp},
        {"memlog", write_memlog},       {"trace", write_trace},  {"costs", write_trace_with_costs},
        {"eventlog", write_eventlog},   {"prof", write_prof},    {"folded", write_folded},
        {"heaptrack", write_heaptrack},
    };
    int64_t count;
    for (size_t i = 0; argc == 3 && i < COUNT_OF(kinds); i++) {
        if (strcmp(argv[1], kinds[i].name) == 0 &&
            parse_count(str_of(argv[2]), &count) == NUMBER_OK) {
            kinds[i].write((uint64_t)count);
            return fflush(stdout) != 0 || ferror(stdout);
        }
    }
    fputs("usage: generate long|wide|narrow|eventlog SAMPLES\n"
          "       generate memlog|trace|costs|heaptrack EVENTS\n"
          "       generate folded|prof STACKS\n",
          stderr);
    return 2;
}
