/* Loads and stores of one register or two. ldrt and its kin are ordinary accesses: the host has one address space. */
#include "rules.h"

#include "../thumb_operands.h"

/* The host's registers for the guest's rd and rd2. */
struct transfer {
    bool load, pair;
    enum tk_access access;
    uint8_t rt, rt2;
};

static int32_t signed_offset(const struct tk_instruction *in)
{
    return in->add ? (int32_t)in->immediate : -(int32_t)in->immediate;
}

static enum tk_indexing indexing_of(const struct tk_instruction *in)
{
    if (!in->before)
        return TK_POST_INDEX;
    return in->writeback ? TK_PRE_INDEX : TK_OFFSET;
}

/* Whether one host instruction has this addressing mode. */
static bool is_direct(const struct tk_instruction *in)
{
    if (in->operand == TK_OPERAND_REGISTER)
        return in->size < 8 && !in->writeback && in->add && in->shift == TK_LSL && in->amount <= 3 &&
               tk_is_general(in->rm);
    if (in->size == 8)
        return in->immediate % 4 == 0;
    return in->immediate <= 0xff || (in->add && !in->writeback);
}

static void transfer_at(struct tk_code *code, struct transfer what, uint8_t base, int32_t offset,
                        enum tk_indexing indexing)
{
    if (!what.pair) {
        tk_thumb_access(code, what.access, what.rt, base, offset, indexing);
    } else if (!what.load || what.rt != base) {
        tk_thumb_pair(code, what.load, what.rt, what.rt2, base, offset, indexing);
    } else if (offset == 0 && what.rt < what.rt2) {
        /* An early Cortex-M3 loses the base of an interrupted ldrd that loads it first (erratum 602117). */
        tk_thumb_multiple(code, true, true, base, tk_bit(what.rt) | tk_bit(what.rt2), false);
    } else {
        tk_thumb_access(code, TK_LDR, what.rt2, base, offset + 4, TK_OFFSET);
        tk_thumb_access(code, TK_LDR, what.rt, base, offset, TK_OFFSET);
    }
}

/* rd = base + the offset, or - it. */
static void apply_offset(struct tk_rule *rule, uint8_t rd, uint8_t base, bool add)
{
    const struct tk_instruction *in = rule->instruction;
    enum tk_operation operation = add ? TK_ADD : TK_SUB;
    if (in->operand != TK_OPERAND_REGISTER) {
        tk_thumb_immediate(rule->code, operation, false, rd, base, in->immediate);
        return;
    }
    uint8_t rm = tk_rule_source(rule, in->rm);
    uint8_t sum = rd == TK_SP && (in->shift != TK_LSL || in->amount > 3) ? tk_rule_scratch(rule) : rd;
    tk_thumb_shifted(rule->code, operation, false, sum, base, rm, in->shift, in->amount);
    tk_thumb_move(rule->code, rd, sum);
}

/* A register that a load is about to overwrite. */
static uint8_t doomed(struct transfer what)
{
    if (!what.load)
        return TK_NO_REGISTER;
    return what.pair ? what.rt2 : what.rt;
}

static void transfer_with_offset(struct tk_rule *rule, struct transfer what, uint8_t base)
{
    const struct tk_instruction *in = rule->instruction;
    uint16_t stored = what.load ? 0 : tk_bit(what.rt) | tk_bit(what.rt2);
    tk_rule_amend(rule, in->operand == TK_OPERAND_REGISTER ? TK_RULE_SHIFT : TK_RULE_CONSTANT);

    /* Moving the base there and back is cheaper than saving a register. */
    bool borrows_base = !what.load && !tk_rule_has_temporary(rule, TK_NO_REGISTER, stored) && tk_is_general(base) &&
                        base != in->rm && !(stored & tk_bit(base));
    uint8_t address = borrows_base ? base : tk_rule_temporary(rule, doomed(what), stored);
    apply_offset(rule, address, base, in->add);
    transfer_at(rule->code, what, address, 0, TK_OFFSET);
    if (borrows_base && base == in->rn)
        apply_offset(rule, base, base, !in->add);
}

static void transfer(struct tk_rule *rule, struct transfer what)
{
    struct tk_code *code = rule->code;
    const struct tk_instruction *in = rule->instruction;
    uint8_t base = in->rn;
    if (base == TK_PC) {
        bool is_literal = in->operand != TK_OPERAND_REGISTER;
        tk_rule_amend(rule, TK_RULE_CONSTANT);
        base = tk_rule_temporary(rule, doomed(what), in->reads);
        tk_thumb_constant(code, base, rule->address + 8 + (is_literal ? (uint32_t)signed_offset(in) : 0));
        if (is_literal) {
            transfer_at(code, what, base, 0, TK_OFFSET);
            return;
        }
    }

    if (is_direct(in) && in->operand == TK_OPERAND_REGISTER) {
        tk_thumb_access_register(code, what.access, what.rt, base, in->rm, in->amount);
    } else if (is_direct(in)) {
        transfer_at(code, what, base, signed_offset(in), indexing_of(in));
    } else if (!in->writeback) {
        transfer_with_offset(rule, what, base);
    } else {
        tk_rule_amend(rule, TK_RULE_SIDE_EFFECT);
        if (in->before)
            apply_offset(rule, base, base, in->add);
        transfer_at(code, what, base, 0, TK_OFFSET);
        if (!in->before)
            apply_offset(rule, base, base, in->add);
    }
}

static uint32_t read_literal(uint32_t address, uint8_t size, bool is_signed)
{
    const uint8_t *bytes = (const uint8_t *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    uint32_t value = is_signed && bytes[size - 1] & 0x80 ? UINT32_MAX : 0;
    while (size--)
        value = value << 8 | bytes[size];
    return value;
}

static void fold_literal(struct tk_rule *rule, struct transfer what)
{
    const struct tk_instruction *in = rule->instruction;
    uint32_t address = rule->address + 8 + (uint32_t)signed_offset(in);
    tk_rule_amend(rule, TK_RULE_CONSTANT);
    tk_thumb_constant(rule->code, what.rt, read_literal(address, what.pair ? 4 : in->size, in->is_signed));
    if (what.pair)
        tk_thumb_constant(rule->code, what.rt2, read_literal(address + 4, 4, false));
}

/* A load of the PC that needs no register for it. */
static bool jumps_directly(struct tk_rule *rule, struct transfer what)
{
    const struct tk_instruction *in = rule->instruction;
    bool pops = in->rn == TK_SP && !in->before && in->operand != TK_OPERAND_REGISTER && signed_offset(in) == 4;
    if (rule->target == TK_TARGET_STACKED)
        return pops;
    if (rule->target != TK_PC || in->rn == TK_PC || !is_direct(in))
        return false;
    what.rt = TK_PC;
    transfer(rule, what);
    return true;
}

/* SP is never loaded directly: an interrupted load of it may be done twice (erratum 752419). */
static uint8_t loaded_into(struct tk_rule *rule, uint8_t number)
{
    const struct tk_instruction *in = rule->instruction;
    uint8_t rt = tk_rule_destination(rule, number);
    bool read_afterwards = !in->before && rt == in->rm && rt != TK_NO_REGISTER;
    return read_afterwards ? tk_rule_scratch(rule) : rt;
}

void tk_rule_memory(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    struct transfer what = {.load = in->operation == TK_LOAD, .pair = in->size == 8};
    what.access = tk_thumb_access_of(what.load, in->size, in->is_signed);
    if (!what.load) {
        bool stores_sp = in->rd == TK_SP && in->size == 4 && !(in->writeback && in->rn == TK_SP);
        what.rt = stores_sp ? TK_SP : tk_rule_source(rule, in->rd);
        what.rt2 = tk_rule_source(rule, in->rd2);
        transfer(rule, what);
        return;
    }
    if (in->rd == TK_PC && jumps_directly(rule, what))
        return;

    what.rt = loaded_into(rule, in->rd);
    what.rt2 = loaded_into(rule, in->rd2);
    if (rule->fold_literal && in->rn == TK_PC && in->operand != TK_OPERAND_REGISTER)
        fold_literal(rule, what);
    else
        transfer(rule, what);
    tk_rule_result(rule, in->rd, what.rt);
    tk_rule_result(rule, in->rd2, what.rt2);
}
