/* Conditions and the APSR, from the words of state.h. */
#include "lower.h"

/* A value, and how it compares with 0 where `condition`, an even one, holds. */
static struct test {
    tk_value value;
    enum tk_condition holds;
} test_of(struct tk_ir *ir, enum tk_condition condition)
{
    switch (condition) {
    case TK_EQ:
        return (struct test){tk_ir_get(ir, TK_WORD_Z), TK_EQ};
    case TK_CS:
        return (struct test){tk_ir_get(ir, TK_WORD_C), TK_NE};
    case TK_MI:
        return (struct test){tk_ir_get(ir, TK_WORD_N), TK_LT};
    case TK_VS:
        return (struct test){tk_ir_get(ir, TK_WORD_V), TK_LT};
    case TK_HI: {
        tk_value carries = tk_ir_binary(ir, TK_SUB, tk_ir_constant(ir, 0), tk_ir_get(ir, TK_WORD_C));
        return (struct test){tk_ir_binary(ir, TK_AND, carries, tk_ir_get(ir, TK_WORD_Z)), TK_NE};
    }
    default: {
        tk_value less = tk_ir_binary(ir, TK_EOR, tk_ir_get(ir, TK_WORD_N), tk_ir_get(ir, TK_WORD_V));
        if (condition == TK_GE)
            return (struct test){less, TK_GE};
        tk_value spread = tk_ir_shift(ir, TK_ASR, less, 31);
        return (struct test){tk_ir_binary(ir, TK_BIC, tk_ir_get(ir, TK_WORD_Z), spread), TK_NE};
    }
    }
}

void tk_lower_branch(struct tk_ir *ir, struct tk_ir_node branch, enum tk_condition condition)
{
    struct test test = test_of(ir, (enum tk_condition)(condition & ~1));
    branch.in[0] = test.value;
    branch.detail = test.holds ^ (condition & 1);
    tk_ir_add(ir, branch);
}

tk_value tk_lower_pack_flags(struct tk_ir *ir, uint8_t flags)
{
    tk_value status = tk_ir_get(ir, TK_WORD_Q);
    if (!(flags & TK_FLAGS_NZCV))
        return status;
    tk_value zero = tk_ir_carry(ir, TK_SUB, tk_ir_constant(ir, 0), tk_ir_get(ir, TK_WORD_Z), TK_NO_VALUE).carry;
    const tk_value bits[] = {
        tk_ir_shift(ir, TK_LSR, tk_ir_get(ir, TK_WORD_V), 31),
        tk_ir_get(ir, TK_WORD_C),
        zero,
        tk_ir_shift(ir, TK_LSR, tk_ir_get(ir, TK_WORD_N), 31),
    };
    for (uint32_t n = 0; n < 4; n++)
        status = tk_ir_binary(ir, TK_ORR, status, tk_ir_shift(ir, TK_LSL, bits[n], 28 + n));
    return status;
}

void tk_lower_unpack_flags(struct tk_ir *ir, uint8_t flags, tk_value status)
{
    tk_ir_set(ir, TK_WORD_Q, tk_ir_with_constant(ir, TK_AND, status, TK_APSR_Q));
    if (!(flags & TK_FLAGS_NZCV))
        return;
    tk_ir_set(ir, TK_WORD_N, status);
    tk_ir_set(ir, TK_WORD_Z, tk_ir_binary(ir, TK_BIC, tk_ir_constant(ir, 1U << 30), status));
    tk_ir_set(ir, TK_WORD_C, tk_ir_with_constant(ir, TK_AND, tk_ir_shift(ir, TK_LSR, status, 29), 1));
    tk_ir_set(ir, TK_WORD_V, tk_ir_shift(ir, TK_LSL, status, 3));
}
