/* Exclusives, barriers, hints and APSR. */
#include "rules.h"

#include "../thumb_operands.h"

/* The host has no ldrexd or strexd. Its monitor knows no address and is cleared by any exception, so an exclusive
 * access to the first word guards the second too. */

static void load_exclusive(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    bool pair = in->size == 8;
    uint8_t rt = pair && in->rd == in->rn ? tk_rule_scratch(rule) : tk_rule_destination(rule, in->rd);
    uint8_t rt2 = tk_rule_destination(rule, in->rd2);
    tk_thumb_load_exclusive(rule->code, pair ? 4 : in->size, rt, in->rn);
    if (pair)
        tk_thumb_access(rule->code, TK_LDR, rt2, in->rn, 4, TK_OFFSET);
    tk_rule_result(rule, in->rd, rt);
    tk_rule_result(rule, in->rd2, rt2);
}

static void store_exclusive(struct tk_rule *rule)
{
    struct tk_code *code = rule->code;
    const struct tk_instruction *in = rule->instruction;
    bool pair = in->size == 8;
    uint8_t status = pair && !tk_is_low(in->rs) ? tk_rule_low_scratch(rule) : tk_rule_destination(rule, in->rs);
    tk_thumb_store_exclusive(code, pair ? 4 : in->size, status, tk_rule_source(rule, in->rd), in->rn);
    if (pair) {
        tk_rule_without_it(rule);
        uint16_t *failed = tk_thumb_branch_if_zero(code, false, status);
        tk_thumb_access(code, TK_STR, in->rd2, in->rn, 4, TK_OFFSET);
        tk_thumb_land(code, failed);
    }
    tk_rule_result(rule, in->rs, status);
}

/* No other guest code runs between the two accesses, so they are as good as one. */
static void swap(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    uint8_t old = tk_rule_scratch_or(rule, in->rd, in->reads);
    uint8_t new = tk_rule_source(rule, in->rm);
    tk_thumb_access(rule->code, tk_thumb_access_of(true, in->size, false), old, in->rn, 0, TK_OFFSET);
    tk_thumb_access(rule->code, tk_thumb_access_of(false, in->size, false), new, in->rn, 0, TK_OFFSET);
    tk_rule_result(rule, in->rd, old);
}

void tk_rule_exclusive(struct tk_rule *rule)
{
    switch (rule->instruction->operation) {
    case TK_LDREX:
        load_exclusive(rule);
        break;
    case TK_STREX:
        store_exclusive(rule);
        break;
    case TK_SWP:
        swap(rule);
        break;
    default:
        tk_thumb_hint(rule->code, TK_CLREX);
    }
}

/* The host has no cache to preload. A wait may end at any time, and the event that the guest waits for may never
 * reach the host, so it ends at once. */
void tk_rule_hint(struct tk_rule *rule)
{
    enum tk_operation operation = rule->instruction->operation;
    if (operation == TK_SEV || (operation >= TK_DSB && operation <= TK_ISB))
        tk_thumb_hint(rule->code, operation);
}

static uint32_t status_address(const struct tk_rule *rule)
{
    return (uint32_t)(uintptr_t)&rule->state->status;
}

static void read_status(struct tk_rule *rule)
{
    struct tk_code *code = rule->code;
    uint8_t rd = tk_rule_destination(rule, rule->instruction->rd);
    uint8_t rest = tk_rule_scratch(rule);
    tk_thumb_read_flags(code, rd);
    tk_thumb_constant(code, rest, status_address(rule));
    tk_thumb_access(code, TK_LDR, rest, rest, 0, TK_OFFSET);
    tk_thumb_register(code, TK_ORR, false, rd, rd, rest);
    tk_rule_result(rule, rule->instruction->rd, rd);
}

static void write_status(struct tk_rule *rule)
{
    struct tk_code *code = rule->code;
    const struct tk_instruction *in = rule->instruction;
    bool immediate = in->operand == TK_OPERAND_IMMEDIATE;
    uint8_t value = immediate ? tk_rule_scratch(rule) : tk_rule_source(rule, in->rm);
    if (immediate)
        tk_thumb_constant(code, value, in->immediate);
    if (in->flags_written & TK_FLAG_GE) {
        /* GE shares its byte with reserved bits only. */
        uint8_t bits = tk_rule_scratch(rule);
        uint8_t status = tk_rule_scratch(rule);
        tk_thumb_field(code, TK_UBFX, bits, value, 16, 4);
        tk_thumb_constant(code, status, status_address(rule));
        tk_thumb_access(code, TK_STRB, bits, status, 2, TK_OFFSET);
    }
    if (in->flags_written & TK_FLAGS_NZCV)
        tk_thumb_write_flags(code, value);
}

void tk_rule_status(struct tk_rule *rule)
{
    if (rule->instruction->operation == TK_MRS)
        read_status(rule);
    else
        write_status(rule);
}
