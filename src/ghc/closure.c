#include "ghc/closure.h"

#include "base/alloc.h"

enum {
    MAX_FIELDS = 1 << 16,
    TREC_ENTRIES = 16,
};

/* More than the heap, and small enough to add to. */
#define ABSURD_WORDS (UINT64_C(1) << 48)

#define NAMED(type) [type] = #type

static const char *const type_names[CLOSURE_TYPES] = {
    NAMED(CONSTR),
    NAMED(CONSTR_1_0),
    NAMED(CONSTR_0_1),
    NAMED(CONSTR_2_0),
    NAMED(CONSTR_1_1),
    NAMED(CONSTR_0_2),
    NAMED(CONSTR_NOCAF),
    NAMED(FUN),
    NAMED(FUN_1_0),
    NAMED(FUN_0_1),
    NAMED(FUN_2_0),
    NAMED(FUN_1_1),
    NAMED(FUN_0_2),
    NAMED(FUN_STATIC),
    NAMED(THUNK),
    NAMED(THUNK_1_0),
    NAMED(THUNK_0_1),
    NAMED(THUNK_2_0),
    NAMED(THUNK_1_1),
    NAMED(THUNK_0_2),
    [THUNK_STATIC] = "CAF",
    NAMED(THUNK_SELECTOR),
    NAMED(BCO),
    NAMED(AP),
    NAMED(PAP),
    NAMED(AP_STACK),
    NAMED(IND),
    NAMED(IND_STATIC),
    NAMED(RET_BCO),
    NAMED(RET_SMALL),
    NAMED(RET_BIG),
    NAMED(RET_FUN),
    NAMED(UPDATE_FRAME),
    NAMED(CATCH_FRAME),
    NAMED(UNDERFLOW_FRAME),
    NAMED(STOP_FRAME),
    NAMED(BLOCKING_QUEUE),
    NAMED(BLACKHOLE),
    NAMED(MVAR_CLEAN),
    NAMED(MVAR_DIRTY),
    NAMED(TVAR),
    NAMED(ARR_WORDS),
    NAMED(MUT_ARR_PTRS_CLEAN),
    NAMED(MUT_ARR_PTRS_DIRTY),
    NAMED(MUT_ARR_PTRS_FROZEN_DIRTY),
    NAMED(MUT_ARR_PTRS_FROZEN_CLEAN),
    NAMED(MUT_VAR_CLEAN),
    NAMED(MUT_VAR_DIRTY),
    NAMED(WEAK),
    NAMED(PRIM),
    NAMED(MUT_PRIM),
    NAMED(TSO),
    NAMED(STACK),
    NAMED(TREC_CHUNK),
    NAMED(ATOMICALLY_FRAME),
    NAMED(CATCH_RETRY_FRAME),
    NAMED(CATCH_STM_FRAME),
    NAMED(WHITEHOLE),
    NAMED(SMALL_MUT_ARR_PTRS_CLEAN),
    NAMED(SMALL_MUT_ARR_PTRS_DIRTY),
    NAMED(SMALL_MUT_ARR_PTRS_FROZEN_DIRTY),
    NAMED(SMALL_MUT_ARR_PTRS_FROZEN_CLEAN),
    NAMED(COMPACT_NFDATA),
    NAMED(CONTINUATION),
    NAMED(ANN_FRAME),
};

const char *closure_type_name(enum closure_type type)
{
    return type_names[type];
}

/* A type such as FUN_1_0 repeats the numbers of fields, which few false tables get right. */
static bool fields_agree(struct info_table table)
{
    static const uint32_t fields[][2] = {{1, 0}, {0, 1}, {2, 0}, {1, 1}, {0, 2}};
    static const uint32_t families[] = {CONSTR_1_0, FUN_1_0, THUNK_1_0};
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const uint32_t member = table.type - families[i];
        if (member < COUNT_OF(fields))
            return table.pointers == fields[member][0] && table.non_pointers == fields[member][1];
    }
    /* A selector has the number of its field there instead, and it is as small. */
    return table.pointers < MAX_FIELDS && table.non_pointers < MAX_FIELDS;
}

/* The words before the payload, if the size varies; otherwise 0. */
static uint64_t fields_before_payload(enum closure_type type)
{
    if (type == ARR_WORDS || is_small_array(type))
        return 1;
    if (type == PAP || type == STACK || is_array(type))
        return 2;
    if (type == AP || type == AP_STACK || type == CONTINUATION)
        return 3;
    return type == BCO ? 4 : 0;
}

/* Counted from the end of the header. */
static struct layout fixed_fields(struct info_table table, const struct runtime *runtime)
{
    const uint64_t fields = (uint64_t)table.pointers + table.non_pointers;
    switch (table.type) {
    case THUNK_SELECTOR:
        return (struct layout){2, 1, 1};
    case IND:
    case IND_STATIC:
    case BLACKHOLE:
    case WHITEHOLE:
        return (struct layout){1, 0, 0};
    case WEAK: /* holds its value and finalizer, but not its key */
        return (struct layout){MAX(fields, 4), 2, 2};
    case TSO: /* holds its stack */
        return (struct layout){runtime->layout->fields + (runtime->profiled ? 1U : 0U), TSO_STACK,
                               1};
    case TREC_CHUNK:
        return (struct layout){2 + TREC_ENTRIES * (runtime->threaded ? 4U : 3U), 0, 1};
    default:
        if (is_thunk(table.type))
            return (struct layout){1 + fields, 1, table.pointers};
        return (struct layout){fields, 0, table.pointers};
    }
}

bool shape_from_table(struct shape *shape, struct info_table table, const struct runtime *runtime)
{
    if (table.type >= CLOSURE_TYPES || !type_names[table.type] || is_frame(table.type) ||
        !fields_agree(table))
        return false;
    const enum closure_type type = table.type;
    const uint64_t before_payload = fields_before_payload(type);
    *shape = (struct shape){
        .type = type,
        .header_words = runtime_header_words(runtime),
        .least = fixed_fields(table, runtime),
        .varies = before_payload > 0,
        .leaves_slop =
            is_indirection(type) || type == WHITEHOLE || type == ARR_WORDS || is_small_array(type),
        .is_static = type == FUN_STATIC || type == THUNK_STATIC || type == IND_STATIC,
    };
    if (type == PAP || type == AP) /* the function comes last before the arguments */
        shape->least = (struct layout){before_payload, before_payload - 1, 1};
    else if (shape->varies)
        shape->least = (struct layout){before_payload, before_payload, 0};
    shape->least.words += shape->header_words;
    shape->least.first_pointer += shape->header_words;
    return true;
}

static uint64_t payload_words(enum closure_type type, const uint64_t *fields)
{
    switch (type) {
    case ARR_WORDS:
        return fields[0] / 8 + (fields[0] % 8 != 0);
    case PAP:
        return fields[0] >> 32;
    case AP:
        return fields[1] >> 32;
    case AP_STACK:
        return fields[1];
    case STACK:
        return fields[0] & UINT32_MAX;
    case CONTINUATION:
        return fields[2];
    default: /* a large array's size includes its card table */
        return fields[is_array(type) ? 1 : 0];
    }
}

struct layout shape_measure(const struct shape *shape, const uint64_t *object, uint64_t address)
{
    struct layout layout = shape->least;
    const uint64_t *fields = object + shape->header_words;
    if (!shape->varies)
        return layout;
    if (shape->type == BCO)
        return (struct layout){MAX(layout.words, fields[3] >> 32), shape->header_words, 3};

    const uint64_t payload = MIN(payload_words(shape->type, fields), ABSURD_WORDS);
    layout.words += payload;
    if (shape->type == STACK) {
        const uint64_t top = (fields[1] - address) / 8;
        layout.first_pointer = CLAMP(top, layout.first_pointer, layout.words);
        layout.pointers = layout.words - layout.first_pointer;
    } else if (is_array(shape->type)) {
        layout.pointers = MIN(fields[0], payload);
    } else if (shape->type != ARR_WORDS) {
        layout.pointers += payload;
    }
    return layout;
}
