/* Loads and stores. Each access of the intermediate form is of one value, at an address that is another. */
#include "lower.h"

#include "../block.h"

static tk_value load(struct tk_ir *ir, enum tk_access access, tk_value address)
{
    const struct tk_ir_node *where = &ir->nodes[address];
    uint32_t word;
    if (access == TK_LDR && where->kind == TK_IR_CONSTANT && where->number % 4 == 0 &&
        tk_constant_word(where->number, &word))
        return tk_ir_constant(ir, word);
    return tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_LOAD, .detail = access, .in = {address}});
}

static void transfer(struct tk_lowering *lowering, bool loads, uint8_t size, uint8_t number, tk_value address)
{
    enum tk_access access = tk_thumb_access_of(loads, size, lowering->instruction->is_signed);
    if (loads) {
        tk_lower_write(lowering, number, load(lowering->ir, access, address));
        return;
    }
    tk_value value = tk_lower_read(lowering, number);
    tk_ir_add(lowering->ir, (struct tk_ir_node){.kind = TK_IR_STORE, .detail = access, .in = {address, value}});
}

void tk_lower_memory(struct tk_lowering *lowering)
{
    struct tk_ir *ir = lowering->ir;
    const struct tk_instruction *in = lowering->instruction;
    bool loads = in->operation == TK_LOAD;
    tk_value base = tk_lower_read(lowering, in->rn);
    tk_value moved = tk_ir_binary(ir, in->add ? TK_ADD : TK_SUB, base, tk_lower_operand(lowering, false));
    tk_value address = in->before ? moved : base;
    transfer(lowering, loads, in->size == 8 ? 4 : in->size, in->rd, address);
    if (in->size == 8)
        transfer(lowering, loads, 4, in->rd2, tk_ir_with_constant(ir, TK_ADD, address, 4));
    if (in->writeback)
        tk_lower_write(lowering, in->rn, moved);
}

void tk_lower_multiple(struct tk_lowering *lowering)
{
    struct tk_ir *ir = lowering->ir;
    const struct tk_instruction *in = lowering->instruction;
    uint32_t bytes = 4U * (uint32_t)__builtin_popcount(in->list);
    uint32_t change = in->add ? bytes : -bytes;
    uint32_t offset = (in->add ? 0 : change) + (in->before == in->add ? 4 : 0);
    tk_value base = tk_lower_read(lowering, in->rn);
    tk_value moved = tk_ir_with_constant(ir, TK_ADD, base, change);
    for (uint8_t number = 0; number <= TK_PC; number++) {
        if (!(in->list & tk_bit(number)))
            continue;
        tk_value address = offset == change ? moved : tk_ir_with_constant(ir, TK_ADD, base, offset);
        transfer(lowering, in->operation == TK_LDM, 4, number, address);
        offset += 4;
    }
    if (in->writeback)
        tk_lower_write(lowering, in->rn, moved);
}
