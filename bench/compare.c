/* Runs two commands alternately, and prints the medians of their costs and of each pair's ratio. */
#include "measure.h"

struct side {
    char *const *command;
    struct figures elapsed;
    struct figures cpu;
    double peak_mib;
};

static struct cost run_side(struct side *side)
{
    const struct cost cost = measure_command(side->command);
    figures_add(&side->elapsed, cost.elapsed);
    figures_add(&side->cpu, cost.cpu);
    side->peak_mib = MAX(side->peak_mib, cost.peak_mib);
    return cost;
}

static void finish_side(struct side *side)
{
    printf(" | %6.3f s, cpu %6.3f s, %6.1f MiB", figures_at(&side->elapsed, 0.5),
           figures_at(&side->cpu, 0.5), side->peak_mib);
    figures_free(&side->elapsed);
    figures_free(&side->cpu);
}

int main(int argc, char **argv)
{
    int divider = 4;
    while (divider < argc && strcmp(argv[divider], "--") != 0)
        divider++;
    if (divider + 1 >= argc) {
        fputs("usage: compare LABEL PAIRS COMMAND... -- COMMAND...\n", stderr);
        return 2;
    }
    argv[divider] = NULL;

    struct side first = {.command = argv + 3};
    struct side second = {.command = argv + divider + 1};
    struct figures elapsed_ratios = {0};
    struct figures cpu_ratios = {0};
    for (int64_t pairs = count_argument(argv[2]); pairs > 0; pairs--) {
        const struct cost above = run_side(&first);
        const struct cost below = run_side(&second);
        figures_add(&elapsed_ratios, above.elapsed / below.elapsed);
        figures_add(&cpu_ratios, above.cpu / below.cpu);
    }
    printf("%-32s %6.2fx, cpu %6.2fx", argv[1], figures_at(&elapsed_ratios, 0.5),
           figures_at(&cpu_ratios, 0.5));
    finish_side(&first);
    finish_side(&second);
    putchar('\n');
    figures_free(&elapsed_ratios);
    figures_free(&cpu_ratios);
    return 0;
}
