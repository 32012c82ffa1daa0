/* What every rule needs: scratch registers, the condition, and the delivery of a new PC.
 *
 * A rule is first run as if it could have an IT and needed to save nothing. If it turns out otherwise, its code is
 * taken back and it is run again, behind a branch or between a save and a restore. */
#include "rules.h"

#include "../thumb_operands.h"

enum : uint16_t { GENERAL = 0x5fff, LOW = 0xff };

/* From this length on, a branch around a rule executes fewer instructions than an IT, and costs no more cycles. */
enum { BRANCH_LENGTH = 3 };

/* Past the 64 bytes that an ldmdb can reach. */
enum { DEEP_SLOT = 72 };

static uint16_t results(const struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    bool has_target = in->writes & tk_bit(TK_PC) && rule->target < TK_PC;
    return in->writes | (has_target ? tk_bit(rule->target) : 0);
}

static uint16_t operands(const struct tk_rule *rule)
{
    return rule->instruction->reads | results(rule);
}

static uint8_t first_of(struct tk_code *code, uint16_t choices)
{
    code->refused |= !choices;
    return choices ? tk_lowest(choices) : 0;
}

static uint8_t take(struct tk_rule *rule, uint16_t choices)
{
    uint8_t number = first_of(rule->code, choices);
    rule->taken |= tk_bit(number);
    return number;
}

static uint8_t take_scratch(struct tk_rule *rule, uint16_t among)
{
    uint16_t unused = among & (uint16_t)~(operands(rule) | rule->taken);
    if (unused & rule->dead_registers)
        return take(rule, unused & rule->dead_registers);
    uint8_t number = take(rule, unused);
    rule->spilled |= tk_bit(number);
    return number;
}

uint8_t tk_rule_scratch(struct tk_rule *rule)
{
    return take_scratch(rule, GENERAL);
}

uint8_t tk_rule_low_scratch(struct tk_rule *rule)
{
    return take_scratch(rule, LOW);
}

uint8_t tk_rule_scratch_or(struct tk_rule *rule, uint8_t candidate, uint16_t still_read)
{
    uint16_t choice = tk_bit(candidate) & GENERAL & (uint16_t)~(still_read | rule->taken);
    return choice ? take(rule, choice) : tk_rule_scratch(rule);
}

/* A scratch that stands for a destination is taken already, and still will do. */
static uint16_t temporaries(const struct tk_rule *rule, uint8_t candidate, uint16_t still_read)
{
    uint16_t own = tk_bit(candidate) & GENERAL & (uint16_t)~still_read;
    return own ? own : rule->dead_registers & GENERAL & (uint16_t)~(still_read | results(rule) | rule->taken);
}

uint8_t tk_rule_temporary(struct tk_rule *rule, uint8_t candidate, uint16_t still_read)
{
    uint16_t choices = temporaries(rule, candidate, still_read);
    return choices ? take(rule, choices) : tk_rule_scratch(rule);
}

bool tk_rule_has_temporary(const struct tk_rule *rule, uint8_t candidate, uint16_t still_read)
{
    return temporaries(rule, candidate, still_read);
}

uint8_t tk_rule_source(struct tk_rule *rule, uint8_t number)
{
    if (number != TK_SP && number != TK_PC)
        return number;
    uint8_t copy = tk_rule_scratch(rule);
    tk_rule_amend(rule, number == TK_PC ? TK_RULE_CONSTANT : TK_RULE_REGISTER);
    if (number == TK_PC)
        tk_thumb_constant(rule->code, copy, rule->address + 8);
    else
        tk_thumb_move(rule->code, copy, TK_SP);
    return copy;
}

uint8_t tk_rule_destination(struct tk_rule *rule, uint8_t number)
{
    if (number == TK_PC && rule->target < TK_PC)
        return rule->target;
    return number == TK_SP || number == TK_PC ? tk_rule_scratch(rule) : number;
}

void tk_rule_result(struct tk_rule *rule, uint8_t number, uint8_t computed_in)
{
    if (number == TK_PC && rule->target < TK_PC)
        number = rule->target;
    if (number == computed_in)
        return;
    if (!tk_is_general(number))
        tk_rule_amend(rule, TK_RULE_REGISTER);
    if (rule->instruction->sets_flags)
        tk_rule_without_it(rule);
    if (number == TK_PC)
        rule->target_register = computed_in;
    else
        tk_thumb_move(rule->code, number, computed_in);
}

void tk_rule_without_it(struct tk_rule *rule)
{
    rule->wants_branch = true;
}

void tk_rule_amend(struct tk_rule *rule, enum tk_rule_class class)
{
    if (rule->class == TK_RULE_IDENTITY)
        rule->class = class;
}

/* An instruction that has SP as an operand must find it, and the bytes that it reaches, as the guest left them. So
 * its scratch registers are saved in `tk_rule_state`, which takes two of them. */
static bool saves_in_state(const struct tk_rule *rule)
{
    return operands(rule) & tk_bit(TK_SP);
}

static void save(struct tk_rule *rule)
{
    struct tk_code *code = rule->code;
    if (!saves_in_state(rule)) {
        if (rule->instruction->writes & tk_bit(TK_PC) && rule->target >= TK_PC)
            tk_thumb_immediate(code, TK_SUB, false, TK_SP, TK_SP, 4); /* the target's place */
        tk_thumb_push(code, rule->saved);
        return;
    }
    if (tk_length(rule->saved) == 1)
        rule->saved |= tk_bit(first_of(code, GENERAL & (uint16_t)~(operands(rule) | rule->saved)));
    if (code->refused)
        return;
    uint8_t pointer = tk_lowest(rule->saved);
    uint16_t others = rule->saved & (uint16_t)~tk_bit(pointer);
    code->refused |= tk_length(rule->saved) > (int32_t)(sizeof rule->state->spill / sizeof(uint32_t));
    tk_thumb_access(code, TK_STR, pointer, TK_SP, -DEEP_SLOT, TK_PRE_INDEX);
    tk_thumb_constant(code, pointer, (uint32_t)(uintptr_t)&rule->state->spill[1]);
    tk_thumb_multiple(code, false, true, pointer, others, false);
    tk_thumb_access(code, TK_LDR, tk_lowest(others), TK_SP, DEEP_SLOT, TK_POST_INDEX);
    tk_thumb_access(code, TK_STR, tk_lowest(others), pointer, -4, TK_OFFSET);
}

/* Restores what was saved, and delivers the PC's new value if that is still to do. */
static void finish(struct tk_rule *rule)
{
    struct tk_code *code = rule->code;
    uint8_t target = rule->target_register;
    bool has_target = target != TK_NO_REGISTER;
    if (has_target && rule->target == TK_PC && !rule->saved) {
        tk_thumb_bx(code, target);
        return;
    }
    if (rule->saved && !saves_in_state(rule)) {
        if (has_target)
            tk_thumb_access(code, TK_STR, target, TK_SP, 4 * tk_length(rule->saved), TK_OFFSET);
        tk_thumb_pop(code, rule->saved);
    } else {
        tk_thumb_push(code, tk_bit(target));
        if (rule->saved) {
            tk_thumb_constant(code, tk_lowest(rule->saved), (uint32_t)(uintptr_t)rule->state->spill);
            tk_thumb_multiple(code, true, true, tk_lowest(rule->saved), rule->saved, false);
        }
    }
    if (has_target && rule->target == TK_PC)
        tk_thumb_pop(code, tk_bit(TK_PC));
}

static void dispatch(struct tk_rule *rule)
{
    static void (*const RULES[TK_GROUP_OTHER + 1])(struct tk_rule *) = {
        [TK_GROUP_DATA] = tk_rule_data,         [TK_GROUP_MULTIPLY] = tk_rule_multiply,
        [TK_GROUP_MEDIA] = tk_rule_media,       [TK_GROUP_MEMORY] = tk_rule_memory,
        [TK_GROUP_MULTIPLE] = tk_rule_multiple, [TK_GROUP_EXCLUSIVE] = tk_rule_exclusive,
        [TK_GROUP_HINT] = tk_rule_hint,         [TK_GROUP_STATUS] = tk_rule_status,
    };
    const struct tk_instruction *in = rule->instruction;
    bool is_field = in->operation >= TK_SBFX && in->operation <= TK_BFI;
    if (in->unsupported || !RULES[in->group])
        rule->code->refused = true;
    else if (is_field || (in->operation == TK_EXTEND && in->rn == TK_NO_REGISTER))
        tk_rule_bits(rule);
    else
        RULES[in->group](rule);
}

/* Returns how many host instructions the rule took, apart from those for its condition. */
static uint32_t attempt(struct tk_rule *rule, enum tk_condition condition, bool branched)
{
    struct tk_code *code = rule->code;
    uint16_t *skip = nullptr;
    if (branched)
        skip = tk_thumb_branch(code, TK_BRANCH_SHORT, (enum tk_condition)(condition ^ 1), nullptr);
    code->condition = branched ? TK_ALWAYS : condition;
    code->free_flags = rule->dead_flags & (uint8_t)~rule->instruction->flags_read;
    rule->class = TK_RULE_IDENTITY;
    rule->taken = rule->spilled = 0;
    rule->target_register = TK_NO_REGISTER;

    uint32_t before = code->count - code->it_count;
    if (rule->saved)
        save(rule);
    dispatch(rule);
    finish(rule);
    if (branched)
        tk_thumb_land(code, skip);
    code->condition = TK_ALWAYS;
    code->free_flags = 0;
    return code->count - code->it_count - before;
}

bool tk_rule_translate(struct tk_rule *rule)
{
    struct tk_code *code = rule->code;
    const struct tk_code start = *code;
    bool tested_by_caller = rule->instruction->writes & tk_bit(TK_PC) && rule->target != TK_PC;
    enum tk_condition condition = tested_by_caller ? TK_ALWAYS : rule->instruction->condition;
    rule->saved = 0;
    rule->wants_branch = false;

    uint32_t length = attempt(rule, condition, false);
    bool branched = condition != TK_ALWAYS && (rule->wants_branch || rule->spilled || length >= BRANCH_LENGTH);
    if (branched || rule->spilled) {
        rule->saved = rule->spilled;
        tk_thumb_rewind(code, &start);
        length = attempt(rule, condition, branched);
    }

    if (code->full || code->refused) {
        bool full = code->full;
        tk_thumb_rewind(code, &start);
        code->full = full;
        return false;
    }
    if (length <= 1)
        rule->class = TK_RULE_IDENTITY;
    else
        tk_rule_amend(rule, TK_RULE_NO_COUNTERPART);
    return true;
}
