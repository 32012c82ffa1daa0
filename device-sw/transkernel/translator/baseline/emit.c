#include "emit.h"

#include "allocator.h"

enum { SHORT_SKIP = 8 }; /* nodes, none a rule, whose code a 16-bit branch surely clears */

static const struct tk_ir_node *constant_of(const struct tk_allocator *allocator, tk_value value)
{
    const struct tk_ir_node *node = &allocator->ir->nodes[value];
    return node->kind == TK_IR_CONSTANT ? node : nullptr;
}

static uint8_t result_register(struct tk_allocator *allocator)
{
    tk_allocator_release_inputs(allocator);
    return tk_allocator_output(allocator, allocator->now);
}

static bool fits(enum tk_operation operation, uint32_t number)
{
    return tk_thumb_is_immediate(number) || ((operation == TK_ADD || operation == TK_SUB) && number < 4096);
}

/* Finds an immediate for the operation, or for its opposite. */
static bool choose_immediate(enum tk_operation *operation, uint32_t *number)
{
    static const enum tk_operation opposites[] = {
        [TK_AND] = TK_BIC, [TK_BIC] = TK_AND, [TK_ORR] = TK_ORN, [TK_ADD] = TK_SUB, [TK_SUB] = TK_ADD,
    };
    if (fits(*operation, *number))
        return true;
    if (*operation == TK_EOR || *operation == TK_RSB)
        return false;
    *number = *operation == TK_ADD || *operation == TK_SUB ? -*number : ~*number;
    *operation = opposites[*operation];
    return fits(*operation, *number);
}

static void binary(struct tk_allocator *allocator, const struct tk_ir_node *node)
{
    uint8_t a = node->in[0] ? tk_allocator_input(allocator, node->in[0]) : TK_NO_REGISTER;
    const struct tk_ir_node *constant = constant_of(allocator, node->in[1]);
    enum tk_operation operation = node->detail;
    uint32_t number = constant ? constant->number : 0;
    if (constant && choose_immediate(&operation, &number)) {
        tk_thumb_immediate(allocator->code, operation, false, result_register(allocator), a, number);
        return;
    }
    uint8_t b = tk_allocator_input(allocator, node->in[1]);
    tk_thumb_register(allocator->code, node->detail, false, result_register(allocator), a, b);
}

static void shift(struct tk_allocator *allocator, const struct tk_ir_node *node)
{
    uint8_t a = tk_allocator_input(allocator, node->in[0]);
    const struct tk_ir_node *constant = constant_of(allocator, node->in[1]);
    if (constant && constant->number >= 1 && constant->number <= 31) {
        tk_thumb_shifted(allocator->code, TK_MOV, false, result_register(allocator), TK_NO_REGISTER, a, node->detail,
                         (uint8_t)constant->number);
        return;
    }
    uint8_t b = tk_allocator_input(allocator, node->in[1]);
    tk_thumb_shift_by(allocator->code, node->detail, false, result_register(allocator), a, b);
}

static void with_carry(struct tk_allocator *allocator, const struct tk_ir_node *node)
{
    struct tk_code *code = allocator->code;
    const struct tk_ir_node *constant = constant_of(allocator, node->in[1]);
    bool immediate = node->kind == TK_IR_CARRY && constant && tk_thumb_is_immediate(constant->number);
    uint8_t a = tk_allocator_input(allocator, node->in[0]);
    uint8_t b = immediate ? TK_NO_REGISTER : tk_allocator_input(allocator, node->in[1]);
    if (node->in[2])
        tk_thumb_immediate(code, TK_CMP, true, TK_NO_REGISTER, tk_allocator_input(allocator, node->in[2]), 1);
    uint8_t result = result_register(allocator);
    if (immediate)
        tk_thumb_immediate(code, node->detail, true, result, a, constant->number);
    else if (node->kind == TK_IR_CARRY)
        tk_thumb_register(code, node->detail, true, result, a, b);
    else
        tk_thumb_shift_by(code, node->detail, true, result, a, b);
    if (!node[1].last_use)
        return;
    uint8_t carry = tk_allocator_output(allocator, allocator->now + 1);
    code->free_flags = TK_FLAGS_NZ;
    tk_thumb_immediate(code, TK_MOV, false, carry, TK_NO_REGISTER, 0);
    code->free_flags = TK_FLAGS_NZCV;
    tk_thumb_register(code, TK_ADC, false, carry, carry, carry);
}

static uint16_t rename_all(uint16_t guests, const uint8_t *hosts)
{
    uint16_t renamed = 0;
    for (uint8_t guest = 0; guest < TK_PC; guest++)
        if (guests & tk_bit(guest))
            renamed |= tk_bit(hosts[guest]);
    return renamed;
}

/* The other modes' rule, on the registers that the allocator chose. */
static void rule(struct tk_allocator *allocator, const struct tk_ir_node *node, struct tk_instruction instruction)
{
    uint8_t hosts[TK_NO_REGISTER + 1] = {[TK_NO_REGISTER] = TK_NO_REGISTER};
    const tk_value *input = node->in;
    tk_value output = allocator->now;
    allocator->code->free_flags = 0;
    for (unsigned n = 0; n < TK_IR_INPUTS && node->in[n]; n++)
        tk_allocator_input(allocator, node->in[n]);
    for (uint8_t guest = 0; guest < TK_PC; guest++) {
        bool reads = instruction.reads & tk_bit(guest);
        bool writes = instruction.writes & tk_bit(guest);
        if (reads && writes)
            hosts[guest] = tk_allocator_in_place(allocator, output++, *input++);
        else if (reads)
            hosts[guest] = tk_allocator_input(allocator, *input++);
        else if (writes)
            hosts[guest] = tk_allocator_output(allocator, output++);
    }
    uint8_t *fields[] = {
        &instruction.rd, &instruction.rd2, &instruction.rn, &instruction.rm, &instruction.rs, &instruction.ra,
    };
    for (unsigned n = 0; n < sizeof fields / sizeof *fields; n++)
        *fields[n] = hosts[*fields[n]];
    instruction.reads = rename_all(instruction.reads, hosts);
    instruction.writes = rename_all(instruction.writes, hosts);
    instruction.condition = TK_ALWAYS;
    instruction.sets_flags = false;
    if (instruction.group != TK_GROUP_STATUS) {
        instruction.flags_read &= TK_FLAG_Q | TK_FLAG_GE;
        instruction.flags_written &= TK_FLAG_Q | TK_FLAG_GE;
    }
    struct tk_rule shared = {
        .code = allocator->code,
        .instruction = &instruction,
        .state = &tk_baseline_state.rules,
        .dead_registers = tk_allocator_unused(allocator),
        .dead_flags = TK_FLAGS_NZCV & ~instruction.flags_written,
    };
    if (!tk_rule_translate(&shared) && !allocator->code->full)
        allocator->code->refused = true;
}

static void test(struct tk_allocator *allocator, tk_value value)
{
    tk_thumb_immediate(allocator->code, TK_CMP, true, TK_NO_REGISTER, tk_allocator_input(allocator, value), 0);
}

static uint16_t *skip(struct tk_allocator *allocator, const struct tk_ir_node *node)
{
    unsigned length = 0;
    for (const struct tk_ir_node *next = node + 1; next->kind != TK_IR_LABEL; next++)
        length += next->kind == TK_IR_RULE || next->kind >= TK_IR_GOTO ? SHORT_SKIP + 1 : next->kind > TK_IR_GET;
    test(allocator, node->in[0]);
    return tk_thumb_branch(allocator->code, length > SHORT_SKIP ? TK_BRANCH_LONG : TK_BRANCH_SHORT, node->detail,
                           nullptr);
}

static void access(struct tk_allocator *allocator, const struct tk_ir_node *node)
{
    uint8_t address = tk_allocator_input(allocator, node->in[0]);
    uint8_t data = node->kind == TK_IR_LOAD ? result_register(allocator) : tk_allocator_input(allocator, node->in[1]);
    tk_thumb_access(allocator->code, node->detail, data, address, 0, TK_OFFSET);
}

void tk_ir_emit(const struct tk_ir *ir, struct tk_block *block, uint32_t address,
                const struct tk_instruction *instructions)
{
    struct tk_code *code = tk_block_code(block);
    struct tk_allocator allocator = {.ir = ir, .code = code};
    uint16_t *skipping = nullptr;
    for (tk_value at = 1; at < ir->count; at++) {
        const struct tk_ir_node *node = &ir->nodes[at];
        tk_allocator_visit(&allocator, at);
        code->free_flags = TK_FLAGS_NZCV;
        switch (node->kind) {
        case TK_IR_NOTHING:
        case TK_IR_CONSTANT:
        case TK_IR_GET:
        case TK_IR_SECOND:
            break;
        case TK_IR_BINARY:
            binary(&allocator, node);
            break;
        case TK_IR_SHIFT:
            shift(&allocator, node);
            break;
        case TK_IR_CARRY:
        case TK_IR_SHIFT_CARRY:
            with_carry(&allocator, node);
            break;
        case TK_IR_READ_STATUS:
            tk_thumb_read_flags(code, result_register(&allocator));
            break;
        case TK_IR_SET:
            tk_allocator_store(&allocator, node->detail, node->in[0]);
            break;
        case TK_IR_LOAD:
        case TK_IR_STORE:
            access(&allocator, node);
            break;
        case TK_IR_WRITE_STATUS:
            tk_thumb_write_flags(code, tk_allocator_input(&allocator, node->in[0]));
            break;
        case TK_IR_RULE:
            rule(&allocator, node, instructions[node->number]);
            break;
        case TK_IR_NOTE:
            tk_note(block, address + (4 * node->number), TK_RULE_NO_COUNTERPART);
            break;
        case TK_IR_SKIP:
            skipping = skip(&allocator, node);
            break;
        case TK_IR_LABEL:
            tk_thumb_land(code, skipping);
            break;
        case TK_IR_GOTO:
            if (node->in[0])
                test(&allocator, node->in[0]);
            code->free_flags = 0;
            tk_emit_goto(block, node->detail, node->number);
            break;
        case TK_IR_JUMP: {
            uint8_t target = tk_allocator_input(&allocator, node->in[0]);
            code->free_flags = 0;
            tk_emit_jump(block, target);
            break;
        }
        }
    }
    code->free_flags = 0;
}
