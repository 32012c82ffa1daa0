/* A block, one instruction at a time: conditions, branches, and what is left to the other modes' rules. */
#include "lower.h"

#include "emit.h"

tk_value tk_lower_read(struct tk_lowering *lowering, uint8_t number)
{
    return number == TK_PC ? tk_ir_constant(lowering->ir, lowering->address + 8) : tk_ir_get(lowering->ir, number);
}

void tk_lower_write(struct tk_lowering *lowering, uint8_t number, tk_value value)
{
    if (number == TK_PC)
        lowering->target = value;
    else
        tk_ir_set(lowering->ir, number, value);
}

static struct tk_ir_node direct_branch(const struct tk_lowering *lowering)
{
    uint32_t target = lowering->address + lowering->instruction->immediate;
    return (struct tk_ir_node){.kind = TK_IR_GOTO, .detail = TK_ALWAYS, .number = target};
}

static void branch(struct tk_lowering *lowering)
{
    const struct tk_instruction *in = lowering->instruction;
    if (in->rm != TK_NO_REGISTER)
        lowering->target = tk_lower_read(lowering, in->rm);
    if (in->writes & tk_bit(TK_LR))
        tk_ir_set(lowering->ir, TK_LR, tk_ir_constant(lowering->ir, lowering->address + 4));
    if (in->rm == TK_NO_REGISTER)
        tk_ir_add(lowering->ir, direct_branch(lowering));
}

static void flags_of_product(struct tk_ir *ir, const struct tk_instruction *in)
{
    tk_value low = tk_ir_get(ir, in->rd);
    tk_value high = in->rd2 == TK_NO_REGISTER ? low : tk_ir_get(ir, in->rd2);
    tk_ir_set(ir, TK_WORD_N, high);
    tk_ir_set(ir, TK_WORD_Z, tk_ir_binary(ir, TK_ORR, low, high));
}

/* None of these has the PC as an operand, more than four inputs or more than two results. */
static void shared_rule(struct tk_lowering *lowering, uint32_t index)
{
    struct tk_ir *ir = lowering->ir;
    const struct tk_instruction *in = lowering->instruction;
    uint8_t through_apsr = in->group == TK_GROUP_STATUS ? TK_FLAGS_NZCV | TK_FLAG_Q : TK_FLAG_Q;
    struct tk_ir_node rule = {.kind = TK_IR_RULE, .number = index};
    tk_value *input = rule.in;
    for (uint8_t number = 0; number < TK_PC; number++)
        if (in->reads & tk_bit(number))
            *input++ = tk_ir_get(ir, number);
    if (in->flags_read & TK_FLAG_Q) {
        tk_value status = tk_lower_pack_flags(ir, through_apsr);
        tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_WRITE_STATUS, .in = {status}});
    }
    tk_value result = tk_ir_add(ir, rule);
    tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_SECOND});
    if (in->flags_written & TK_FLAG_Q)
        tk_lower_unpack_flags(ir, through_apsr, tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_READ_STATUS}));
    for (uint8_t number = 0; number < TK_PC; number++)
        if (in->writes & tk_bit(number))
            tk_ir_set(ir, number, result++);
    if (in->sets_flags)
        flags_of_product(ir, in);
}

static void lower(struct tk_lowering *lowering, uint32_t index)
{
    struct tk_ir *ir = lowering->ir;
    const struct tk_instruction *in = lowering->instruction;
    bool conditional = in->condition != TK_ALWAYS;
    if (in->operation == TK_NOP || in->operation == TK_PRELOAD)
        return;
    if (conditional && in->operation == TK_B) {
        tk_lower_branch(ir, direct_branch(lowering), in->condition);
        return;
    }
    if (conditional)
        tk_lower_branch(ir, (struct tk_ir_node){.kind = TK_IR_SKIP}, in->condition ^ 1);
    switch (in->group) {
    case TK_GROUP_DATA:
        tk_lower_data(lowering);
        break;
    case TK_GROUP_MEMORY:
        tk_lower_memory(lowering);
        break;
    case TK_GROUP_MULTIPLE:
        tk_lower_multiple(lowering);
        break;
    case TK_GROUP_BRANCH:
        branch(lowering);
        break;
    default:
        shared_rule(lowering, index);
        break;
    }
    if (lowering->target)
        tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_JUMP, .in = {lowering->target}});
    if (conditional)
        tk_ir_label(ir);
}

void tk_baseline_lower(struct tk_block *block, uint32_t address, const struct tk_instruction *instructions,
                       uint32_t count)
{
    static struct tk_ir ir; /* too large for the stack */
    uint32_t index = 0;
    while (index < count) {
        tk_ir_start(&ir);
        for (; index < count && ir.count <= TK_IR_NODES - TK_IR_NODES_OF_INSTRUCTION; index++) {
            lower(&(struct tk_lowering){&ir, &instructions[index], address + (4 * index), TK_NO_VALUE}, index);
            tk_ir_add(&ir, (struct tk_ir_node){.kind = TK_IR_NOTE, .number = index});
        }
        tk_ir_prune(&ir);
        tk_ir_emit(&ir, block, address, instructions);
    }
}
