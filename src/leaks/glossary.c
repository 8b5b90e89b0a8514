#include "leaks/glossary.h"

#include "base/number.h"
#include "format/band_name.h"

static const char byte_strings[] = "*:Data.ByteString.Internal.PS *:Data.ByteString.Internal.BS "
                                   "*:Data.ByteString.Internal.Type.BS";

static const char lists[] = "*:GHC.Types.: : []";

static const char container_cure[] =
    "Usually entries are added and never removed: delete them, or bound the container.";

/* The first row that matches counts. */
static const struct term terms[] = {
    {"THUNK_SELECTOR", "selector thunks", FAMILY_THUNKS, false,
     "A selector thunk is a field that has not yet been taken out of its tuple or record.",
     "Usually a lazy pattern or a lazy pair keeps the whole value: match on it strictly."},
    {"THUNK* AP", "thunks", FAMILY_THUNKS, false,
     "A thunk is an unevaluated expression, and keeps alive all that it refers to.",
     "Usually a value is updated again and again and never looked at: force it as it is stored, "
     "with a strict field, a bang pattern, foldl', modifyIORef' or Data.Map.Strict."},
    {"AP_STACK", "interrupted computations", FAMILY_THUNKS, false,
     "AP_STACK is a computation that an asynchronous exception suspended.",
     "Usually a timeout interrupts a shared thunk that nothing resumes."},
    {"BLACKHOLE IND", "evaluated thunks", FAMILY_THUNKS, true,
     "This is a thunk that is being evaluated, or that points to its result.", NULL},
    {"ARR_WORDS", "byte arrays", FAMILY_BYTES, false,
     "ARR_WORDS is the byte arrays behind ByteString, Text, unboxed vectors and large integers.",
     "Usually they are kept in a container that only grows, or a small slice keeps its whole "
     "parent alive, which the type's copy function cures."},
    {"PINNED", "pinned byte arrays", FAMILY_BYTES, false,
     "PINNED is blocks of bytes that cannot move, mostly those of ByteStrings; one live object "
     "keeps its whole block.",
     "Usually a slice keeps its parent alive, or small strings are kept for long: use "
     "Data.ByteString.copy or ShortByteString."},
    {byte_strings, "ByteStrings", FAMILY_BYTES, false,
     "A ByteString is a slice of a pinned byte array, and keeps all of that array alive.",
     container_cure},
    {"*:GHC.ForeignPtr.*", "foreign pointers", FAMILY_BYTES, true,
     "A foreign pointer holds a ByteString's bytes, or memory outside the heap.", NULL},
    {"*:Data.Text.Internal.Text", "Texts", FAMILY_BYTES, false,
     "A Text is a slice of a byte array, and keeps all of that array alive.", container_cure},
    {"STACK", "stacks", FAMILY_THREADS, false, "STACK is the stacks of Haskell threads.",
     "If TSO grows too, threads are started and never end: cancel them, as withAsync does. If not, "
     "one recursion keeps deepening: make it a tail call, or force its accumulator."},
    {"TSO", "threads", FAMILY_THREADS, false, "A TSO is a Haskell thread.",
     "Usually threads block for ever, or a ThreadId keeps a finished one: cancel them, as "
     "withAsync does, and hold them through mkWeakThreadId."},
    {"FUN* PAP", "closures", FAMILY_FUNCTIONS, false,
     "A closure is a function, with the variables or arguments that it has captured.",
     "Usually callbacks are registered and never removed, or a function is wrapped again and "
     "again."},
    {"MUT_ARR_PTRS* SMALL_MUT_ARR_PTRS*", "boxed arrays", FAMILY_NONE, false,
     "These are arrays of pointers, as in Vector, Array and the nodes of a HashMap.",
     container_cure},
    {"WEAK", "weak pointers", FAMILY_NONE, false,
     "A weak pointer carries a finalizer, as those of handles and foreign pointers do.",
     "Usually what they belong to is opened and never closed: use bracket."},
    {"MUT_VAR*", "IORefs", FAMILY_NONE, true, "A MUT_VAR is an IORef or an STRef.", NULL},
    {"MVAR*", "MVars", FAMILY_NONE, true, "Each element of a Chan has an MVar.",
     "Usually a channel is written faster than it is read: bound it, as TBQueue does."},
    {"TVAR", "TVars", FAMILY_NONE, true, "Each element of a TChan has a TVar.",
     "Usually a channel is written faster than it is read: bound it, as TBQueue does."},
    {"PRIM MUT_PRIM TREC_CHUNK BLOCKING_QUEUE C_FINALIZER_LIST", "runtime objects", FAMILY_NONE,
     true, "These are the runtime's own records, mostly of blocked threads and transactions.",
     NULL},
    {"COMPACT_NFDATA", "compact regions", FAMILY_NONE, false,
     "A compact region is freed only as a whole.", "Copy what is still needed into a new one."},
    {"DRAG", "data past its last use", FAMILY_NONE, false,
     "DRAG is data that is still reachable after its last use.",
     "Something holds it for too long; +RTS -hr -hbdrag says what."},
    {"VOID", "data that is never used", FAMILY_NONE, false,
     "VOID is data that was built and is never used.",
     "+RTS -hc -hbvoid says what builds it, and -hr -hbvoid what holds it."},
    {"LAG", "data before its first use", FAMILY_NONE, false,
     "LAG is data that was built and has not been used yet.",
     "It is made too early, or left as thunks; +RTS -hc -hblag says what builds it."},
    {"USE INHERENT_USE", "data in use", FAMILY_NONE, false,
     "This is data between its first and its last use; arrays and threads always count as such.",
     "+RTS -hc -hbuse says what builds it."},
    {"SYSTEM", "runtime objects", FAMILY_NONE, false,
     "SYSTEM is what the runtime makes or holds by itself, mostly for threads.",
     "+RTS -hT shows whether STACK and TSO grow."},
    {"MANY", "widely shared data", FAMILY_NONE, false,
     "MANY is data with more retainers than a set may have.", "+RTS -R raises that limit."},
    {"CAF *.CAF", "top-level values", FAMILY_NONE, false,
     "A CAF is a top-level value, which lives for as long as any code may still use it.",
     "Usually a long list is shared by accident: make it a function, or try -fno-full-laziness."},
    {lists, "list cells", FAMILY_NONE, true, "These are the cells of lists and Strings.",
     "Usually a list only grows, or its head is held while the rest is walked."},
    {"*.(,* (,*", "tuples", FAMILY_NONE, true, "A tuple's fields are lazy.", NULL},
    {"0x*", "unnamed objects", FAMILY_NONE, true,
     "This is the address of code in a module that was built without -finfo-table-map.", NULL},
    {"*:GHC.Types.I# *:GHC.Types.W# *:GHC.Types.D# *:GHC.Types.F#", "boxed numbers", FAMILY_NONE,
     true, "These are numbers that a list, a container, a lazy field or a thunk holds.", NULL},
    {"*:Data.Map.Internal.* *:Data.IntMap.Internal.* *:Data.HashMap.Internal.*", "map nodes",
     FAMILY_NONE, true, "These are the nodes of a map.", container_cure},
    {"*:Data.Set.Internal.* *:Data.IntSet.Internal.*", "set nodes", FAMILY_NONE, true,
     "These are the nodes of a set.", container_cure},
    {"*:Data.Sequence.Internal.*", "sequence nodes", FAMILY_NONE, true,
     "These are the nodes of a Seq.", container_cure},
};

static bool matches(struct str pattern, struct str name)
{
    const bool is_open_before = str_take(&pattern, "*");
    const bool is_open_after = str_take_end(&pattern, "*");
    if (is_open_before && is_open_after)
        return str_find(name, pattern) != NULL;
    if (is_open_before && name.length > pattern.length)
        name = str_from(name, name.length - pattern.length);
    return str_equal(is_open_after ? str_head(name, pattern.length) : name, pattern);
}

static bool matches_any(const char *patterns, struct str name)
{
    for (struct str rest = str_of(patterns); rest.length > 0;) {
        if (matches(str_word(&rest), name))
            return true;
    }
    return false;
}

/* Without the "(297)" of a profiled build, and without an origin that follows a blank. */
static struct str bare_name(struct str band)
{
    band = band_name_without_id(band);
    return str_word(&band);
}

bool glossary_applies(const struct run *run, size_t column)
{
    const struct column_spec *spec = &run->columns[column]->spec;
    return spec->has_ghc_names && spec_has_bands(spec);
}

const struct term *glossary_find(struct str band)
{
    struct str name = bare_name(band);
    /* From GHC 9.10 on, one module after another has moved from GHC to GHC.Internal. */
    const char *moved = str_find(name, STR(":GHC.Internal."));
    struct label as_before;
    if (moved) {
        as_before = label_printf(
            ":GHC.%.*s", STR_ARG(str_between(moved + strlen(":GHC.Internal."), str_end(name))));
        name = str_of(as_before.text);
    }
    /* A cost-centre stack may end in any of these words. */
    for (size_t i = 0; i < COUNT_OF(terms) && !str_has(name, "/"); i++) {
        if (matches_any(terms[i].names, name))
            return &terms[i];
    }
    return NULL;
}

bool glossary_is_library_constructor(struct str band)
{
    const struct str package = band_name_package(band);
    return package.length > 0 && !str_is(package, "main") && !str_has(package, "-inplace");
}
