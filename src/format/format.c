#include "format/format.h"

const struct format *const formats[] = {
    &eventlog_format,
    &process_format,
    &hp_format,
    &stats_format,
    &memlog_format,
    &massif_format,
    &heaptrack_format,
    &lean_format,
    &coq_time_format,
    &firefox_format,
    &trace_format,
    &passes_format,
    &prof_format,
    &prof_json_format,
    &folded_format,
    &columns_format,
    &exported_format,
    &lean_times_format,
    NULL,
};

const struct format *format_named(struct str name)
{
    for (const struct format *const *format = formats; *format; format++) {
        if (str_is_caseless(name, (*format)->name))
            return *format;
    }
    return NULL;
}

static const struct {
    const char *mark;
    bool at_start;
    const char *advice;
} foreign_kinds[] = {
    {"PERFILE2", true,
     "this is a perf.data file; fold it first: perf script | stackcollapse-perf.pl | heaptop"},
    {"\177ELF", true,
     "this is a program or a core file; to run a program, write: heaptop -- PROGRAM"},
    {"#!", true, "this is a script; to run it, write: heaptop -- PROGRAM"},
    {"%!PS", true, "this is PostScript, perhaps from hp2ps; open the .hp file it was made from"},
    {"%PDF", true, "this is a PDF document; open the profile it was made from"},
    {"\x89PNG", true, "this is a PNG picture; open the profile it was made from"},
    {"<svg", false, "this is an SVG picture; open the profile it was made from"},
    {"<html", false, "this is a web page; open the profile it was made from"},
    {"PK\3\4", true, "this is a zip archive or a spreadsheet; unpack it, or save it as CSV"},
    {"BZh", true, "this is compressed with bzip2; pipe it through `bzip2 -dc`"},
    {"version https://git-lfs", true,
     "this is a Git LFS pointer, not the file itself; fetch that with `git lfs pull`"},
    {"X_RANGE ", true, "this is hp2ps's .aux file; open the .hp file beside it"},
    {"{\"schema\":", true, "this is a summary from --to json; give it to --baseline"},
    {"cumulative profiling times:", false,
     "this is Lean's flat -D profiler=true output; run: heaptop -- lean FILE.lean"},
    {"elaboration took ", false,
     "this is Lean's flat -D profiler=true output; run: heaptop -- lean FILE.lean"},
    {"# callgrind format", true,
     "this is Callgrind's output; for memory, run valgrind with --tool=massif"},
    {"import qualified ", false,
     "this is Haskell source; compile it with -rtsopts, then run: heaptop -- ./PROGRAM"},
};

const char *format_foreign(struct str start)
{
    for (size_t i = 0; i < COUNT_OF(foreign_kinds); i++) {
        const char *mark = foreign_kinds[i].mark;
        if (foreign_kinds[i].at_start ? str_starts(start, mark) : str_has(start, mark))
            return foreign_kinds[i].advice;
    }
    return NULL;
}
