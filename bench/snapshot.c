/*
 * Snapshots of a heap of steady size, in turn with the program's own major collections. The command
 * answers each line "measure" as bench/Measure.hs does, and ends with its input.
 */
#include "measure.h"

#include <inttypes.h>
#include <malloc.h>
#include <math.h>

#include "ghc/snapshot/take.h"
#include "target/process.h"

enum { ATTEMPTS = 100 };

struct collection {
    double live_bytes;
    double seconds;
};

static struct collection collect(const struct dialogue *program, FILE *answers)
{
    char line[128];
    if (!write_all(program->input, STR("measure\n")) || !fgets(line, sizeof line, answers))
        fatal("the program did not answer");
    char *rest;
    const double live_bytes = strtod(line, &rest);
    return (struct collection){live_bytes, strtod(rest, NULL) / 1e9};
}

static struct taken_snapshot *must_take(struct snapshot_taker *taker)
{
    struct taken_snapshot *taken;
    enum heap_status status = HEAP_DISTURBED;
    for (int attempt = 0; attempt < ATTEMPTS && status == HEAP_DISTURBED; attempt++)
        status = snapshot_take(taker, &taken);
    if (status != HEAP_OK)
        fatal("%s", heap_status_message(status));
    return taken;
}

static double own_resident_bytes(void)
{
    struct target_process self = {.pid = getpid()};
    const struct target target = process_target(&self);
    struct residence residence = {0};
    target.ops->measure_residence(target.context, (struct extent){0}, &residence);
    process_free(&self);
    return (double)residence.total;
}

int main(int argc, char **argv)
{
    if (argc < 4) {
        fputs("usage: snapshot NAME PAIRS COMMAND...\n", stderr);
        return 2;
    }
    const int64_t pairs = count_argument(argv[2]);
    const struct dialogue program = start_dialogue(argv + 3);
    FILE *answers = fdopen(program.output, "r");
    /* The first collection also has to move what was built last. */
    collect(&program, answers);

    struct target_process process = {.pid = program.pid};
    const struct target target = process_target(&process);
    struct snapshot_taker taker = {ghc_heap_new(&target), declarations_new("."),
                                   &process.abandoned};
    struct figures seconds = {0};
    struct figures ratios = {0};
    double live = 0;
    double worst = 0;
    int64_t objects = 0;
    for (int64_t pair = 0; pair < pairs; pair++) {
        const struct collection collection = collect(&program, answers);
        const double start = thread_time();
        struct taken_snapshot *taken = must_take(&taker);
        const double cost = thread_time() - start;
        figures_add(&seconds, cost);
        figures_add(&ratios, cost / collection.seconds);

        /* The runtime counts a pinned block whole. */
        const int64_t *account = taken->snapshot.account;
        live = collection.live_bytes;
        const double error =
            (double)(account[ACCOUNT_LIVE] + account[ACCOUNT_PINNED_SLACK]) / live - 1;
        worst = fabs(error) > fabs(worst) ? error : worst;
        objects = taken->snapshot.holdings[0].retained_objects;
        taken_snapshot_free(taken);
    }
    malloc_trim(0);
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%-6s %5.0f MB, %" PRId64 " objects | %+.3f%% | %.2f s, %.1f collections (%.1f to %.1f)"
           " | %.0f MB, then %.0f MB\n",
           argv[1], live / 1e6, objects, 100 * worst, figures_at(&seconds, 0.5),
           figures_at(&ratios, 0.5), figures_at(&ratios, 0), figures_at(&ratios, 1),
           (double)usage.ru_maxrss * KIB / 1e6, own_resident_bytes() / 1e6);

    figures_free(&seconds);
    figures_free(&ratios);
    declarations_free(taker.declarations);
    ghc_heap_free(taker.heap);
    process_free(&process);
    close(program.input);
    fclose(answers);
    waitpid(program.pid, NULL, 0);
    return 0;
}
