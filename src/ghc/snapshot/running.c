#include "ghc/snapshot/running.h"

enum {
    REGISTER_TABLE_OFFSET = 24, /* in bytes, from the start of a capability */
    STACK_POINTER_FIELD = 1,
    FIRST_SPARE_CELL = 3, /* of a stack; those above its top are unused */
};

/* Where GHC's code keeps BaseReg and Sp (stg/MachRegs.h). */
static const struct {
    uint8_t base;
    uint8_t stack;
} roles[] = {
    [MACHINE_X86_64] = {2, 4}, /* r13 and rbp */
    [MACHINE_AARCH64] = {19, 20},
};

/* C code that the thread has called may have put both to other uses. */
const struct registers *running_find_top(struct capture *capture, struct thread_copy *copy)
{
    const struct target *target = capture->heap->target;
    const uint64_t capability =
        thread_fields(&copy->tso_object)[capture->heap->runtime.layout->capability];
    struct object *stack = &copy->stack_object;
    const struct registers *registers;
    for (size_t i = 0; target->ops->find_registers && stack->kind->shape.type == STACK &&
                       (registers = target->ops->find_registers(target->context, i));
         i++) {
        const uint64_t pointer = registers->values[roles[registers->machine].stack];
        if (registers->values[roles[registers->machine].base] !=
                capability + REGISTER_TABLE_OFFSET ||
            pointer - stack->address >= stack->layout.words * WORD_BYTES)
            continue;
        copy->stack[stack->kind->shape.header_words + STACK_POINTER_FIELD] = pointer;
        stack->layout = shape_measure(&stack->kind->shape, copy->stack, stack->address);
        return registers;
    }
    return NULL;
}

void running_add_values(struct chase *chase, const struct registers *registers,
                        const struct thread_copy *copy, uint32_t stack)
{
    struct capture *capture = chase->capture;
    uint32_t cell = FIRST_SPARE_CELL;
    for (size_t i = 0; i < MAX_REGISTERS && cell < copy->stack_object.layout.first_pointer &&
                       stack + cell < capture->graph.cell_count;
         i++) {
        chase_pointer(chase, registers->values[i], stack + cell, chase_long_known(chase));
        if (capture->graph.cells[stack + cell] == UNREAD)
            capture->graph.cells[stack + cell] = 0;
        cell++;
    }
}
