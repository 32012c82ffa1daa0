/* Data processing. Every flag is computed here, and pruning drops those that nothing reads. */
#include "lower.h"

static void carry_from_bit(struct tk_ir *ir, tk_value value, uint32_t bit)
{
    tk_value shifted = tk_ir_shift(ir, TK_LSR, value, bit);
    tk_ir_set(ir, TK_WORD_C, bit == 31 ? shifted : tk_ir_with_constant(ir, TK_AND, shifted, 1));
}

static tk_value shift_by_constant(struct tk_ir *ir, const struct tk_instruction *in, tk_value value, bool sets_carry)
{
    tk_value result;
    if (in->shift == TK_RRX)
        result = tk_ir_binary(ir, TK_ORR, tk_ir_shift(ir, TK_LSL, tk_ir_get(ir, TK_WORD_C), 31),
                              tk_ir_shift(ir, TK_LSR, value, 1));
    else if (in->amount < 32)
        result = tk_ir_shift(ir, in->shift, value, in->amount);
    else
        result = in->shift == TK_ASR ? tk_ir_shift(ir, TK_ASR, value, 31) : tk_ir_constant(ir, 0);
    if (sets_carry && in->amount)
        carry_from_bit(ir, value, in->shift == TK_LSL ? 32U - in->amount : in->amount - 1U);
    return result;
}

tk_value tk_lower_operand(struct tk_lowering *lowering, bool sets_carry)
{
    struct tk_ir *ir = lowering->ir;
    const struct tk_instruction *in = lowering->instruction;
    if (in->operand == TK_OPERAND_IMMEDIATE) {
        if (sets_carry && in->amount)
            tk_ir_set(ir, TK_WORD_C, tk_ir_constant(ir, in->immediate >> 31));
        return tk_ir_constant(ir, in->immediate);
    }
    tk_value value = tk_lower_read(lowering, in->rm);
    if (in->operand == TK_OPERAND_REGISTER)
        return shift_by_constant(ir, in, value, sets_carry);

    tk_value amount = tk_lower_read(lowering, in->rs);
    struct tk_ir_node shift = {.kind = TK_IR_SHIFT, .detail = in->shift, .in = {value, amount}};
    if (!sets_carry)
        return tk_ir_add(ir, shift);
    shift.kind = TK_IR_SHIFT_CARRY;
    shift.in[2] = tk_ir_get(ir, TK_WORD_C);
    tk_value result = tk_ir_add(ir, shift);
    tk_ir_set(ir, TK_WORD_C, tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_SECOND}));
    return result;
}

/* TK_ADD, TK_SUB, TK_ADC or TK_SBC, with C and V if `sets_flags`. */
static tk_value arithmetic(struct tk_ir *ir, enum tk_operation operation, tk_value a, tk_value b, bool sets_flags)
{
    tk_value carry = operation == TK_ADC || operation == TK_SBC ? tk_ir_get(ir, TK_WORD_C) : TK_NO_VALUE;
    if (!sets_flags && !carry)
        return tk_ir_binary(ir, operation, a, b);
    struct tk_ir_pair sum = tk_ir_carry(ir, operation, a, b, carry);
    if (sets_flags) {
        /* A sum overflows if its sign leaves that of a, when the signs of a and b agree; a difference, when not. */
        tk_value changed = tk_ir_binary(ir, TK_EOR, sum.result, a);
        tk_value differ = tk_ir_binary(ir, TK_EOR, a, b);
        bool adds = operation == TK_ADD || operation == TK_ADC;
        tk_ir_set(ir, TK_WORD_C, sum.carry);
        tk_ir_set(ir, TK_WORD_V, tk_ir_binary(ir, adds ? TK_BIC : TK_AND, changed, differ));
    }
    return sum.result;
}

static tk_value operate(struct tk_lowering *lowering)
{
    static const enum tk_operation plain[] = {
        TK_AND, TK_EOR, TK_SUB, TK_SUB, TK_ADD, TK_ADC, TK_SBC, TK_SBC,
        TK_AND, TK_EOR, TK_SUB, TK_ADD, TK_ORR, TK_MOV, TK_BIC, TK_MVN,
    };
    struct tk_ir *ir = lowering->ir;
    const struct tk_instruction *in = lowering->instruction;
    if (in->operation == TK_MOVW)
        return tk_ir_constant(ir, in->immediate);
    if (in->operation == TK_MOVT) {
        tk_value low = tk_ir_with_constant(ir, TK_AND, tk_lower_read(lowering, in->rd), 0xffff);
        return tk_ir_with_constant(ir, TK_ORR, low, in->immediate << 16);
    }
    enum tk_operation operation = plain[in->operation];
    bool logical = operation < TK_SUB || operation > TK_SBC;
    tk_value operand = tk_lower_operand(lowering, logical && in->sets_flags);
    tk_value first = in->rn == TK_NO_REGISTER ? TK_NO_VALUE : tk_lower_read(lowering, in->rn);
    if (logical)
        return operation == TK_MOV ? operand : tk_ir_binary(ir, operation, first, operand);
    bool reversed = in->operation == TK_RSB || in->operation == TK_RSC;
    return arithmetic(ir, operation, reversed ? operand : first, reversed ? first : operand, in->sets_flags);
}

void tk_lower_data(struct tk_lowering *lowering)
{
    tk_value result = operate(lowering);
    if (lowering->instruction->sets_flags) {
        tk_ir_set(lowering->ir, TK_WORD_N, result);
        tk_ir_set(lowering->ir, TK_WORD_Z, result);
    }
    if (lowering->instruction->rd != TK_NO_REGISTER)
        tk_lower_write(lowering, lowering->instruction->rd, result);
}
