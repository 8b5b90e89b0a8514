#include "ghc/source/representation.h"

#include "ghc/source/library_types.h"
#include "ghc/source/scope.h"

/* Opening a product costs about as much as following so many imports. */
enum { DEEPEST_PRODUCT = 12, STEPS_OF_A_FIELD = 64 };

enum unpacking {
    UNPACK_NEVER,
    UNPACK_IF_SMALL,
    UNPACK_BY_BUILD,  /* products of any size, by a flag that the source does not show */
    UNPACK_BY_FILE,   /* the same, by OPTIONS_GHC */
    UNPACK_BY_PRAGMA, /* from GHC 9.6, sums too */
};

/* A product whose fields are being summed. */
struct frame {
    const struct source_module *module;
    const struct source_constructor *constructor;
    enum unpacking unpacking;
    size_t next_field;
    struct sizes sum;
    bool may_stay_boxed;
};

struct walk {
    struct representation *representation;
    struct frame *frames;
    size_t depth;
    bool is_open;
};

static enum unpacking unpacking_of(struct build build, const struct source_module *module,
                                   const struct source_field *field)
{
    const bool is_strict =
        field->has_bang || (!field->has_tilde && (build.is_strict || module->is_strict));
    if (!build.is_optimised || module->is_unoptimised || !is_strict || field->has_nounpack)
        return UNPACK_NEVER;
    if (field->has_unpack)
        return UNPACK_BY_PRAGMA;
    if (module->unboxes_all)
        return UNPACK_BY_FILE;
    if (build.unboxes_all)
        return UNPACK_BY_BUILD;
    return module->keeps_small_boxes ? UNPACK_NEVER : UNPACK_IF_SMALL;
}

static struct sizes boxed(void)
{
    return sizes_of(1, 0, 0);
}

static struct sizes any_size(struct walk *walk, bool may_be_empty)
{
    walk->is_open = true;
    struct sizes sizes = sizes_of(0, may_be_empty ? 0 : 1, ANY_BYTES);
    for (uint32_t pointers = 1; pointers <= MOST_FIELD_POINTERS; pointers++)
        sizes_allow(&sizes, pointers, 0, ANY_BYTES);
    return sizes;
}

static struct sizes of_unknown(struct walk *walk, enum unpacking unpacking)
{
    const struct build build = walk->representation->build;
    if (unpacking >= UNPACK_BY_FILE || (unpacking == UNPACK_BY_BUILD && build.unboxes_unknown))
        return any_size(walk, build.allows_empty);
    struct sizes sizes = boxed();
    if (unpacking != UNPACK_NEVER)
        sizes_allow(&sizes, 0, build.allows_empty ? 0 : 1, sizeof(uint64_t));
    return sizes;
}

/* An unpacked sum always has a tag. */
static struct sizes of_sum(struct walk *walk, enum unpacking unpacking)
{
    if (unpacking != UNPACK_BY_PRAGMA)
        return boxed();
    struct sizes sizes = any_size(walk, false);
    for (uint32_t pointers = 2; pointers <= MOST_FIELD_POINTERS; pointers++)
        sizes.with_pointers[pointers].least = 1;
    return sizes;
}

static struct sizes of_contents(const struct sizes *contents, enum unpacking unpacking)
{
    if (unpacking == UNPACK_NEVER)
        return boxed();
    return unpacking == UNPACK_IF_SMALL ? sizes_if_small(contents) : *contents;
}

/* A primitive type has no box, whatever the build. */
static struct sizes of_library_type(struct walk *walk, name_id id, enum unpacking unpacking)
{
    struct str name = names_text(&walk->representation->project->names, id);
    const bool is_primitive = str_take_end(&name, "#");
    struct sizes sizes;
    const bool is_known = library_type_sizes(name, &sizes);
    if (is_primitive)
        return is_known ? sizes_if_small(&sizes) : any_size(walk, true);
    if (is_known)
        return of_contents(&sizes, unpacking);
    return library_type_is_sum(name) ? of_sum(walk, unpacking) : of_unknown(walk, unpacking);
}

/* GHC leaves a type that contains itself in its box, and some of those on the way to it. */
static bool open_product(struct walk *walk, struct meaning meaning, enum unpacking unpacking)
{
    const struct source_constructor *constructor =
        &meaning.module->constructors[meaning.declaration->constructor];
    bool is_too_deep = walk->depth == DEEPEST_PRODUCT;
    for (size_t i = 0; i < walk->depth; i++)
        is_too_deep |= walk->frames[i].constructor == constructor;
    for (size_t i = 0; is_too_deep && i < walk->depth; i++)
        walk->frames[i].may_stay_boxed = true;
    if (is_too_deep || constructor->dictionaries + constructor->equalities > 0 ||
        constructor->field_count * STEPS_OF_A_FIELD > walk->representation->steps_left)
        return false;
    walk->representation->steps_left -= constructor->field_count * STEPS_OF_A_FIELD;
    walk->frames[walk->depth++] = (struct frame){
        .module = meaning.module,
        .constructor = constructor,
        .unpacking = unpacking,
        .sum = sizes_of(0, 0, 0),
        .may_stay_boxed = constructor->may_be_existential,
    };
    return true;
}

/* False if the field is a product of the project's own, for which a frame has been opened. */
static bool measure(struct walk *walk, const struct source_module *module,
                    const struct source_field *field, struct sizes *sizes)
{
    struct representation *representation = walk->representation;
    const enum unpacking unpacking = unpacking_of(representation->build, module, field);
    const struct meaning meaning =
        scope_resolve(representation->project, module, field->type, &representation->steps_left);
    const enum type_form form = meaning.type.form;
    if (form == TYPE_UNBOXED_TUPLE) {
        *sizes = any_size(walk, true);
    } else if (form == TYPE_NAMED && !meaning.declaration) {
        *sizes = of_library_type(walk, meaning.type.name, unpacking);
    } else if (unpacking == UNPACK_NEVER || form == TYPE_VARIABLE || form == TYPE_FUNCTION) {
        *sizes = boxed();
    } else if (form == TYPE_TUPLE) {
        const struct sizes components = sizes_of(meaning.type.components, 0, 0);
        *sizes = of_contents(&components, unpacking);
    } else if (form == TYPE_LIST ||
               (meaning.declaration && meaning.declaration->kind == KIND_SUM)) {
        *sizes = of_sum(walk, unpacking);
    } else if (meaning.declaration && open_product(walk, meaning, unpacking)) {
        return false;
    } else {
        *sizes = of_unknown(walk, unpacking);
    }
    return true;
}

static struct sizes close_product(struct walk *walk)
{
    const struct frame *frame = &walk->frames[--walk->depth];
    struct sizes sizes = of_contents(&frame->sum, frame->unpacking);
    if (frame->may_stay_boxed)
        sizes_allow(&sizes, 1, 0, 0);
    return sizes;
}

struct sizes representation_of_field(struct representation *representation,
                                     const struct source_module *module,
                                     const struct source_field *field)
{
    struct frame frames[DEEPEST_PRODUCT];
    struct walk walk = {.representation = representation, .frames = frames};
    struct sizes sizes;
    bool is_measured = measure(&walk, module, field, &sizes);
    while (walk.depth > 0) {
        struct frame *frame = &frames[walk.depth - 1];
        if (is_measured)
            frame->sum = sizes_sum(&frame->sum, &sizes);
        if (frame->next_field < frame->constructor->field_count) {
            const size_t index = frame->constructor->first_field + frame->next_field++;
            is_measured = measure(&walk, frame->module, &frame->module->fields[index], &sizes);
        } else {
            sizes = close_product(&walk);
            is_measured = true;
        }
    }
    /* What is open inside a product does not count if the product stays in its box. */
    representation->is_open |= walk.is_open && sizes.with_pointers[MOST_FIELD_POINTERS].is_possible;
    return sizes;
}
