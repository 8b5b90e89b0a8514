#include "format/foreign.h"

#include "base/alloc.h"
#include "format/lines.h"

#define RTS_SUMMARY(flag)                                                                          \
    "this is the summary of GHC's +RTS " flag                                                      \
    ", which has no samples; run the program with +RTS -S or -hT"
#define HEAPTRACK_REPORT                                                                           \
    "this is heaptrack_print's report; open the data file that it was made from, such as "         \
    "heaptrack.PROGRAM.PID.zst"
#define OR_LINE_FORMAT "or describe its lines under formats in heaptop.yaml(5)"

/* Known by a line that starts with `start`, after any blanks, and goes on to have `within`. */
static const struct report {
    const char *start;
    const char *within;
    bool is_endless;
    const char *advice;
} reports[] = {
    {"top - ", "load average", true,
     "this is top's output, which is no table; use heaptop -p PID, " OR_LINE_FORMAT},
    {"avg-cpu:", "%user", true,
     "this is iostat's output, which has several tables; ask for one with -c or "
     "-d, " OR_LINE_FORMAT},
    {"", " non-nice user cpu ticks", false,
     "this is the summary of vmstat -s, which is no table; for rows over time, run vmstat 1"},
    {"CMDLINE ", "", false,
     "this is mprof's data, which is no table; use heaptop -p PID, or "
     "grep ^MEM FILE | heaptop --time 2, " OR_LINE_FORMAT},
    {"", " bytes allocated in the heap", false, RTS_SUMMARY("-s")},
    {"", "<<ghc: ", false, RTS_SUMMARY("-t")},
    {"", "(\"bytes allocated\", \"", false, RTS_SUMMARY("-t")},
    {"", "(\"max_bytes_used\", \"", false, RTS_SUMMARY("-t")},
    {"", " calls to allocation functions with ", false, HEAPTRACK_REPORT},
    {"", " peak memory consumed over ", false, HEAPTRACK_REPORT},
    {"", " leaked over ", false, HEAPTRACK_REPORT},
    {"", " temporary allocations of ", false, HEAPTRACK_REPORT},
    {"peak heap memory consumption: ", "", false, HEAPTRACK_REPORT},
    {"Debuggee command was: ", "", false, HEAPTRACK_REPORT},
    {"Retainer Profiling: ", " seconds", false,
     "this is the .prof of GHC's +RTS -hr, which only lists the retainer sets; open the .hp file "
     "beside it"},
    {"tactic ", " local  total ", false,
     "this is Coq's Ltac profile; run coqc with -time or -profile FILE.json and open that"},
    {"Time variable ", " wall", false,
     "this is GCC's -ftime-report, which is no table; for a tree of passes, compile with "
     "clang -ftime-trace"},
    {"", "---Wall Time---", false,
     "this is LLVM's -ftime-report, which is no table; compile with clang -ftime-trace"},
};

/* A sample's line ends in its event and a colon, and each frame is indented by a tab. */
static bool is_perf_script(struct str start)
{
    for (struct str before = STR(""); start.length > 0;) {
        const struct str line = lines_take(&start);
        if (str_ends(str_trim(before), ":") && str_starts(line, "\t") && str_has(line, " (") &&
            str_ends(line, ")"))
            return true;
        if (str_has(line, " cpu-clock:") || str_has(line, " cycles:"))
            return true;
        before = line;
    }
    return false;
}

static bool is_free(struct str start)
{
    return str_has(start, "Mem:  ") && str_has(start, "\nSwap:  ");
}

static const struct report *find_report(struct str start)
{
    for (const struct report *report = reports; report < reports + COUNT_OF(reports); report++) {
        if (!str_has(start, report->start) || !str_has(start, report->within))
            continue;
        for (struct str rest = start; rest.length > 0;) {
            struct str line = str_trim(lines_take(&rest));
            if (str_take(&line, report->start) && str_has(line, report->within))
                return report;
        }
    }
    return NULL;
}

const char *foreign_report(struct str start)
{
    const struct report *report = find_report(start);
    if (report)
        return report->advice;
    if (is_perf_script(start))
        return "this is the output of perf script; fold it first: "
               "perf script | stackcollapse-perf.pl | heaptop";
    return foreign_monitor(start);
}

const char *foreign_monitor(struct str start)
{
    const struct report *report = find_report(start);
    if (report)
        return report->is_endless ? report->advice : NULL;
    if (is_free(start))
        return "this is free's output, which is no table; leave out its Swap: and Total: rows with "
               "grep, use heaptop -p PID, " OR_LINE_FORMAT;
    if (str_starts(start, "MemTotal:") && str_has(start, "\nMemFree:"))
        return "this is /proc/meminfo, which is no table; pick one line with "
               "grep, " OR_LINE_FORMAT;
    return NULL;
}
