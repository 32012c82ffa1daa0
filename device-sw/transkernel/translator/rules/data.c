/* Data processing, bit fields and extends. */
#include "rules.h"

#include "../thumb_operands.h"

/* The last host instruction, as far as it is settled. */
struct step {
    enum tk_operation operation;
    bool set;
    bool shifter_carry; /* C takes the operand's carry out, and something reads it */
    uint8_t rd, rn;
};

static bool is_unshifted(const struct tk_instruction *in)
{
    return in->operand == TK_OPERAND_REGISTER && in->shift == TK_LSL && in->amount == 0;
}

static bool is_sum(enum tk_operation operation)
{
    return operation == TK_ADD || operation == TK_SUB;
}

static bool is_logical(enum tk_operation operation)
{
    return operation <= TK_EOR || operation == TK_TST || operation == TK_TEQ || operation >= TK_ORR;
}

static uint32_t rotate_left(uint32_t value, uint32_t amount)
{
    return value << amount | value >> (-amount & 31);
}

/* A32's constants that Thumb lacks are those that wrap around from bit 31 to bit 0. */
static void with_immediate(struct tk_rule *rule, struct step step)
{
    struct tk_code *code = rule->code;
    const struct tk_instruction *in = rule->instruction;
    uint32_t value = in->immediate;
    bool carry_differs = step.shifter_carry && (in->amount != 0) != tk_thumb_immediate_carries(value);
    if (tk_thumb_is_immediate(value) && !carry_differs) {
        tk_thumb_immediate(code, step.operation, step.set, step.rd, step.rn, value);
        return;
    }

    tk_rule_amend(rule, TK_RULE_CONSTANT);
    bool splits = is_sum(step.operation) || step.operation == TK_ORR || step.operation == TK_EOR ||
                  step.operation == TK_BIC;
    if (splits && !step.set && step.rd != TK_SP) {
        tk_thumb_immediate(code, step.operation, false, step.rd, step.rn, value & 0xff000000);
        tk_thumb_immediate(code, step.operation, false, step.rd, step.rd, value & 0xff);
        return;
    }
    uint8_t constant = tk_rule_temporary(rule, step.rd, tk_bit(step.rn));
    if (step.shifter_carry) {
        tk_rule_without_it(rule);
        tk_thumb_constant(code, constant, rotate_left(value, in->amount));
        tk_thumb_shifted(code, TK_MOV, true, constant, TK_NO_REGISTER, constant, TK_ROR, in->amount);
    } else {
        tk_thumb_constant(code, constant, value);
    }
    tk_thumb_register(code, step.operation, step.set, step.rd, step.rn, constant);
}

/* Only mov can shift by a register. An unshifted operand then leaves that shift's carry alone. */
static void with_register_shift(struct tk_rule *rule, struct step step)
{
    const struct tk_instruction *in = rule->instruction;
    uint8_t rm = tk_rule_source(rule, in->rm);
    uint8_t rs = tk_rule_source(rule, in->rs);
    if (step.operation == TK_MOV) {
        tk_thumb_shift_by(rule->code, in->shift, step.set, step.rd, rm, rs);
        return;
    }
    tk_rule_amend(rule, TK_RULE_SHIFT);
    if (step.shifter_carry)
        tk_rule_without_it(rule);
    uint8_t shifted = tk_rule_temporary(rule, step.rd, tk_bit(step.rn));
    tk_thumb_shift_by(rule->code, in->shift, step.shifter_carry, shifted, rm, rs);
    tk_thumb_register(rule->code, step.operation, step.set, step.rd, step.rn, shifted);
}

/* rd = rn + value with no scratch, at most four instructions: 12 bits, then 8 at a time. */
static void add_in_pieces(struct tk_code *code, uint8_t rd, uint8_t rn, uint32_t value)
{
    for (uint32_t mask = 0xfff; value; mask = value ? 0xffU << __builtin_ctz(value) : 0) {
        if (value & mask) {
            tk_thumb_immediate(code, TK_ADD, false, rd, rn, value & mask);
            rn = rd;
        }
        value &= ~mask;
    }
    tk_thumb_move(code, rd, rn);
}

/* Whether the result is known now: a constant, or the address that adr makes. */
static bool is_constant(const struct tk_rule *rule, uint32_t *value)
{
    const struct tk_instruction *in = rule->instruction;
    bool inverts = in->operation == TK_MVN;
    if (in->operation == TK_MOV && is_unshifted(in) && in->rm == TK_PC)
        *value = rule->address + 8;
    else if (in->operation == TK_MOVW || (in->operand == TK_OPERAND_IMMEDIATE && (in->operation == TK_MOV || inverts)))
        *value = inverts ? ~in->immediate : in->immediate;
    else if (in->operand == TK_OPERAND_IMMEDIATE && in->rn == TK_PC && is_sum(in->operation))
        *value = rule->address + 8 + (in->operation == TK_ADD ? in->immediate : -in->immediate);
    else
        return false;
    return true;
}

/* Forms that set no flag and have a shorter translation than the general one. */
static bool shortcut(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    uint32_t value = 0;
    if (is_constant(rule, &value)) {
        uint8_t rd = tk_rule_destination(rule, in->rd);
        tk_rule_amend(rule, TK_RULE_CONSTANT);
        tk_thumb_constant(rule->code, rd, value);
        tk_rule_result(rule, in->rd, rd);
        return true;
    }
    if (!is_unshifted(in))
        return false;
    if (in->operation == TK_MOV) {
        tk_rule_result(rule, in->rd, in->rd == TK_PC ? tk_rule_source(rule, in->rm) : in->rm);
        return true;
    }
    if (in->operation == TK_ADD && in->rn == TK_PC && in->rd == in->rm && tk_is_general(in->rd) &&
        !tk_rule_has_temporary(rule, TK_NO_REGISTER, in->reads)) {
        tk_rule_amend(rule, TK_RULE_CONSTANT);
        add_in_pieces(rule->code, in->rd, in->rm, rule->address + 8);
        return true;
    }
    return false;
}

/* The host writes SP only by adding to it or taking from it, and shifts that operand by lsl 0-3 only. */
static uint8_t destination(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    if (in->rd != TK_SP)
        return tk_rule_destination(rule, in->rd);
    bool slight_shift = in->operand != TK_OPERAND_REGISTER || (in->shift == TK_LSL && in->amount <= 3);
    if (in->rn == TK_SP && is_sum(in->operation) && slight_shift)
        return TK_SP;
    return tk_rule_temporary(rule, TK_NO_REGISTER, 0);
}

/* rn, where the host can read it. `later` is what the second operand reads. */
static uint8_t first_operand(struct tk_rule *rule, uint8_t rd, uint16_t later)
{
    const struct tk_instruction *in = rule->instruction;
    bool takes_sp = is_sum(in->operation) || in->operation == TK_CMP || in->operation == TK_CMN;
    if ((in->rn != TK_SP || takes_sp) && in->rn != TK_PC)
        return in->rn;
    tk_rule_amend(rule, in->rn == TK_PC ? TK_RULE_CONSTANT : TK_RULE_REGISTER);
    uint8_t copy = tk_rule_temporary(rule, rd, later);
    if (in->rn == TK_PC)
        tk_thumb_constant(rule->code, copy, rule->address + 8);
    else
        tk_thumb_move(rule->code, copy, TK_SP);
    return copy;
}

static void move_top(struct tk_rule *rule)
{
    uint8_t rd = tk_rule_source(rule, rule->instruction->rd);
    tk_thumb_movt(rule->code, rd, rule->instruction->immediate);
    tk_rule_result(rule, rule->instruction->rd, rd);
}

static void with_register(struct tk_rule *rule, struct step step)
{
    const struct tk_instruction *in = rule->instruction;
    bool plain_sp = in->rm == TK_SP && is_unshifted(in) && tk_is_general(step.rn);
    if (step.operation == TK_RSC)
        tk_thumb_register(rule->code, TK_SBC, step.set, step.rd, tk_rule_source(rule, in->rm), step.rn);
    else if (plain_sp && step.operation == TK_ADD)
        tk_thumb_register(rule->code, TK_ADD, step.set, step.rd, TK_SP, step.rn);
    else if (plain_sp && step.operation == TK_CMP)
        tk_thumb_register(rule->code, TK_CMP, true, step.rd, step.rn, TK_SP);
    else
        tk_thumb_shifted(rule->code, step.operation, step.set, step.rd, step.rn, tk_rule_source(rule, in->rm),
                         in->shift, in->amount);
}

void tk_rule_data(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    uint8_t wanted_flags = in->flags_written & (uint8_t)~rule->dead_flags;
    if (in->operation == TK_MOVT) {
        move_top(rule);
        return;
    }
    if (!wanted_flags && (in->rd == TK_NO_REGISTER || shortcut(rule)))
        return;

    uint16_t later = tk_bit(in->rm) | tk_bit(in->rs);
    struct step step = {
        .operation = in->operation,
        .set = wanted_flags,
        .shifter_carry = wanted_flags & TK_FLAG_C && is_logical(in->operation),
        .rd = destination(rule),
    };
    step.rn = first_operand(rule, step.rd, later);
    if (in->operation == TK_RSC && !is_unshifted(in)) {
        /* operand - rn - borrow is ~rn + operand + C, flags and all. */
        uint8_t inverse = tk_rule_temporary(rule, step.rd, later);
        tk_rule_amend(rule, TK_RULE_NO_COUNTERPART);
        tk_thumb_register(rule->code, TK_MVN, false, inverse, TK_NO_REGISTER, step.rn);
        step.operation = TK_ADC;
        step.rn = inverse;
    }

    if (in->operand == TK_OPERAND_IMMEDIATE)
        with_immediate(rule, step);
    else if (in->operand == TK_OPERAND_REGISTER)
        with_register(rule, step);
    else
        with_register_shift(rule, step);
    tk_rule_result(rule, in->rd, step.rd);
}

void tk_rule_bits(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    uint8_t rd = in->operation == TK_BFI ? tk_rule_source(rule, in->rd) : tk_rule_destination(rule, in->rd);
    bool is_extend = in->operation == TK_EXTEND;
    uint8_t source = tk_rule_source(rule, is_extend ? in->rm : in->rn);
    if (is_extend)
        tk_thumb_extend(rule->code, in->is_signed, in->size, rd, source, in->amount);
    else
        tk_thumb_field(rule->code, in->operation, rd, source, in->amount, in->width);
    tk_rule_result(rule, in->rd, rd);
}
