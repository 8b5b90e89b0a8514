#include "ghc/snapshot/naming.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/system.h"
#include "ghc/haskell_name.h"

/* DWARF is slow to read. What one snapshot has looked up is known to the next. */
enum { LINES_PER_SNAPSHOT = 256 };

void namer_free(struct namer *namer)
{
    free(namer->frames);
    buffer_free(&namer->text);
}

static name_id text_of(struct namer *namer, const char *text)
{
    return text ? owner_paths_name(namer->paths, str_of(text)) : NO_TEXT;
}

static name_id written_text(struct namer *namer)
{
    return owner_paths_name(namer->paths, buffer_str(&namer->text));
}

static bool may_seek_line(struct namer *namer, const struct origin *origin)
{
    return origin->place.own && !origin->line_sought && namer->lines_sought++ < LINES_PER_SNAPSHOT;
}

/* A function that is not exported has no symbol, but its line may be known, and so its source. */
static struct code_place with_binding(struct namer *namer, struct code_place place)
{
    if (place.function && haskell_name_is_made_up(str_of(place.function)))
        place.function = NULL;
    if (!place.file || !place.module)
        return place;
    const char *binding =
        declarations_binding_at(namer->declarations, str_of(place.file), place.line);
    struct str file = path_base_name(place.file);
    file = str_cut(&file, '.');
    /* Code may have been inlined from another module, which the symbols know nothing of. */
    if (binding && (strcmp(place.module, "Main") == 0 ||
                    str_equal(file, unqualified_name(str_of(place.module))))) {
        place.function = binding;
        place.exact = true;
    }
    return place;
}

static struct path_step step_at(struct namer *namer, enum step_kind kind,
                                const struct code_place *place)
{
    return (struct path_step){.kind = kind,
                              .flags = place->own ? STEP_IS_OWN : 0,
                              .place = {text_of(namer, place->file), place->line},
                              .field = NO_FIELD};
}

static name_id function_name(struct namer *namer, const struct code_place *place)
{
    buffer_set(&namer->text, str_of(place->module));
    if (place->function)
        buffer_printf(&namer->text, ".%s", place->function);
    return written_text(namer);
}

struct path_step name_frame(struct namer *namer, uint32_t frame)
{
    RESERVE(namer->frames, namer->frame_capacity, (size_t)frame + 1);
    struct path_step *step = &namer->frames[frame];
    if (step->kind == STEP_FRAME)
        return *step;
    const struct origin *origin = stack_frames_origin(&namer->heap->frames, frame);
    if (may_seek_line(namer, origin))
        stack_frames_add_line(&namer->heap->frames, frame);
    struct code_place place = with_binding(namer, origin->place);
    if (!place.own && !place.exact)
        place.function = NULL;
    *step = step_at(namer, STEP_FRAME, &place);
    step->name = place.module ? function_name(namer, &place) : NO_TEXT;
    step->flags |= place.function && !place.exact ? STEP_IS_NEAR : 0;
    return *step;
}

struct path_step name_address(struct namer *namer, enum step_kind kind, uint64_t address)
{
    const struct mapping *code = maps_find(&namer->heap->maps, address);
    buffer_set(&namer->text, str_of(kind == STEP_TOP_LEVEL ? "CAF" : "code"));
    buffer_printf(&namer->text, " at 0x%" PRIx64, code ? address - code->start + code->offset : 0);
    return (struct path_step){.kind = kind, .name = written_text(namer), .field = NO_FIELD};
}

/* A value is never named after a symbol that is only near, since that would blame its neighbour. */
struct path_step name_top_level(struct namer *namer, const struct captured_caf *caf)
{
    struct kind *kind = kinds_find(&namer->heap->kinds, caf->first_info);
    if (!kind || !kind->origin.place.module)
        return name_address(namer, STEP_TOP_LEVEL, kind ? kind->code : caf->address);
    if (may_seek_line(namer, &kind->origin))
        kinds_add_line(&namer->heap->kinds, kind);
    const struct code_place place = with_binding(namer, kind->origin.place);
    struct path_step step = step_at(namer, STEP_TOP_LEVEL, &place);
    if (place.exact && place.function) {
        step.name = function_name(namer, &place);
        return step;
    }
    buffer_truncate(&namer->text, 0);
    if (place.file)
        buffer_printf(&namer->text, "CAF at %s:%" PRIu32, place.file, place.line);
    else
        buffer_printf(&namer->text, "CAF in %s", place.module);
    step.name = written_text(namer);
    return step;
}

/* "Shop.State.App" of "shop-0.1-inplace:Shop.State.App" */
static struct str constructor_name(const struct kind *kind, struct str *unit)
{
    struct str name = str_of(kind->type_name);
    *unit = kind->origin.place.module ? str_cut(&name, ':') : STR("");
    return name;
}

/* " (near Svc.record)", or with provenance " (Svc.record, 23:47-57 :: Int)" */
static void write_origin(struct buffer *text, const struct code_place *place,
                         const struct origin *origin)
{
    buffer_printf(text, " (%s%s", place->function && !place->exact ? "near " : "", place->module);
    if (place->function)
        buffer_printf(text, ".%s", place->function);
    if (origin->span)
        buffer_printf(text, ", %s", origin->span);
    if (origin->span && origin->type)
        buffer_printf(text, " :: %s", origin->type);
    buffer_add_char(text, ')');
}

struct path_step name_object(struct namer *namer, struct kind *kind, bool wants_line)
{
    struct str name = str_of(kind->type_name);
    if (wants_line && !is_constructor(kind->shape.type) && may_seek_line(namer, &kind->origin))
        kinds_add_line(&namer->heap->kinds, kind);
    const struct code_place place = with_binding(namer, kind->origin.place);
    struct path_step step = step_at(namer, STEP_OBJECT, &place);
    if (is_constructor(kind->shape.type)) {
        struct str unit;
        step.name = owner_paths_name(namer->paths, constructor_name(kind, &unit));
        step.flags |= unit.length > 0 && !haskell_unit_is_generic(unit) ? STEP_IS_RECORD : 0;
        return step;
    }
    /* Whether an object has been written since the last collection is no part of its path. */
    if (!str_take_end(&name, "_CLEAN"))
        str_take_end(&name, "_DIRTY");
    const enum closure_type type = kind->shape.type;
    buffer_set(&namer->text, is_thunk(type) && type != THUNK_SELECTOR ? STR("THUNK")
                             : is_function(type)                      ? STR("FUN")
                                                                      : name);
    if (place.module)
        write_origin(&namer->text, &place, &kind->origin);
    step.name = written_text(namer);
    step.flags |=
        is_thunk(type) || is_function(type) || type == PAP || type == AP ? STEP_IS_CODE : 0;
    return step;
}

void name_field(struct namer *namer, const struct kind *record, uint32_t field,
                struct path_step *step)
{
    struct str unit;
    const struct str name = constructor_name(record, &unit);
    if (unit.length == 0 || haskell_unit_is_generic(unit))
        return;
    step->field = field;
    step->flags |= record->table.pointers == 1 ? STEP_IN_SOLE_FIELD : 0;
    const struct str module = str_of(record->origin.place.module);
    const struct constructor_layout layout = {module, str_from(name, module.length + 1),
                                              record->table.pointers, record->table.non_pointers};
    const struct declared_field declared = declarations_field(namer->declarations, layout, field);
    step->field_name = text_of(namer, declared.name);
    step->field_place = (struct line_place){text_of(namer, declared.file), declared.line};
}
