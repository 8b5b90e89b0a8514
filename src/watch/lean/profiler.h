/*
 * heap-lean runs Lean with its flat profiler, which costs next to nothing; trace.profiler can make
 * a proof forty times slower. The flat profiler reports among Lean's messages, and only --json says
 * where. So this process takes those reports out, and prints the rest as Lean would have.
 */
#ifndef HEAPTOP_WATCH_LEAN_PROFILER_H
#define HEAPTOP_WATCH_LEAN_PROFILER_H
#define LEAN_PROFILER_NAME "heap-lean"

/* The arguments are PROFILE COUNT PATH COMMAND..., and Lean's options begin after COUNT words. */
_Noreturn void lean_profiler_main(char **arguments);

#endif
