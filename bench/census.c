/*
 * The speed of the outside census. It runs a command that prints a line once its heap is at rest,
 * and that ends with its input.
 */
#include "measure.h"

#include "ghc/census/walker.h"
#include "target/process.h"

static struct census *must_take(struct walker *walker)
{
    struct census *census;
    const enum heap_status status = walker_take(walker, &census);
    if (status != HEAP_OK)
        fatal("%s", heap_status_message(status));
    return census;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: census RUNS COMMAND...\n", stderr);
        return 2;
    }
    const int64_t runs = count_argument(argv[1]);
    int input;
    struct target_process process = {.pid = start_resting(argv + 2, &input)};

    const double start = clock_now();
    const struct target target = process_target(&process);
    struct ghc_heap *heap = ghc_heap_new(&target);
    struct walker *walker = walker_new(heap);
    struct census *census = must_take(walker);
    printf("%.0f MB in %zu bands | first census %.3f s", (double)census->bytes / 1e6,
           census->band_count, clock_now() - start);
    heap_census_free(census);

    struct figures speeds = {0};
    for (int64_t run = 0; run < runs; run++) {
        census = must_take(walker);
        figures_add(&speeds, (double)census->bytes / census->cost / 1e9);
        heap_census_free(census);
    }
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf(" | %.2f GB a processor second (%.2f to %.2f) | %.1f MiB\n", figures_at(&speeds, 0.5),
           figures_at(&speeds, 0), figures_at(&speeds, 1), (double)usage.ru_maxrss / KIB);

    figures_free(&speeds);
    walker_free(walker);
    ghc_heap_free(heap);
    process_free(&process);
    close(input);
    waitpid(process.pid, NULL, 0);
    return 0;
}
