/* ldm and stm. The host has only "increment after" and "decrement before", and its lists hold neither SP, nor the
 * PC in a store, nor both LR and the PC, nor a base that is written back.
 *
 * Live data never lies under SP, where an exception would overwrite it: SP goes down before a store and up after a
 * load. */
#include "rules.h"

#include "../thumb_operands.h"

enum : uint16_t { BELOW_SP = 0x1fff, SP = 1U << TK_SP, LR = 1U << TK_LR, PC = 1U << TK_PC };

/* The offset of a listed register's word from the base's first value. */
static int32_t slot(const struct tk_instruction *in, uint8_t number)
{
    int32_t first = in->add ? 0 : -4 * tk_length(in->list);
    if (in->add == in->before)
        first += 4;
    return first + (4 * tk_length(in->list & (uint16_t)(tk_bit(number) - 1)));
}

static void write_back(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    if (in->writeback)
        tk_thumb_immediate(rule->code, in->add ? TK_ADD : TK_SUB, false, in->rn, in->rn,
                           4 * (uint32_t)tk_length(in->list));
}

/* Transfers registers that lie next to each other in memory, from `offset` on. The base changes only if loaded. */
static void transfer_run(struct tk_rule *rule, uint16_t run, int32_t offset)
{
    struct tk_code *code = rule->code;
    const struct tk_instruction *in = rule->instruction;
    bool load = in->operation == TK_LDM;
    int32_t length = tk_length(run);
    if (offset == 0 || offset == -4 * length) {
        tk_thumb_multiple(code, load, offset == 0, in->rn, run, false);
        return;
    }
    bool by_pairs = load ? length <= 2 && (length < 2 || tk_lowest(run) != in->rn)
                         : length <= 4 || !tk_rule_has_temporary(rule, TK_NO_REGISTER, in->reads);
    if (!by_pairs) {
        uint8_t address = tk_rule_temporary(rule, load ? tk_lowest(run) : TK_NO_REGISTER, load ? 0 : in->reads);
        tk_thumb_immediate(code, offset < 0 ? TK_SUB : TK_ADD, false, address, in->rn,
                           (uint32_t)(offset < 0 ? -offset : offset));
        tk_thumb_multiple(code, load, true, address, run, false);
        return;
    }
    for (; run; offset += 8) {
        uint8_t first = tk_lowest(run);
        run &= run - 1;
        if (run)
            tk_thumb_pair(code, load, first, tk_lowest(run), in->rn, offset, TK_OFFSET);
        else
            tk_thumb_access(code, load ? TK_LDR : TK_STR, first, in->rn, offset, TK_OFFSET);
        run &= run - 1;
    }
}

/* All but SP and the PC, with the base last. `moved` is how far the base has gone down. */
static void transfer_general(struct tk_rule *rule, int32_t moved)
{
    const struct tk_instruction *in = rule->instruction;
    uint16_t apart = in->list & SP ? in->list & LR : 0;
    uint16_t together = in->list & (BELOW_SP | LR) & (uint16_t)~apart;
    if (apart && in->rn != TK_LR)
        transfer_run(rule, apart, slot(in, TK_LR) + moved);
    if (together)
        transfer_run(rule, together, slot(in, tk_lowest(together)) + moved);
    if (apart && in->rn == TK_LR)
        transfer_run(rule, apart, slot(in, TK_LR) + moved);
}

/* Stores the PC, and the value that SP had before it `moved`, through a register. */
static void store_computed(struct tk_rule *rule, uint16_t computed, int32_t moved)
{
    struct tk_code *code = rule->code;
    const struct tk_instruction *in = rule->instruction;
    uint16_t stored = in->list & (BELOW_SP | LR) & (uint16_t)~tk_bit(in->rn);
    bool reloads = stored && !tk_rule_has_temporary(rule, TK_NO_REGISTER, tk_bit(in->rn));
    uint8_t value = reloads ? tk_lowest(stored) : tk_rule_temporary(rule, TK_NO_REGISTER, tk_bit(in->rn));
    if (computed & SP) {
        tk_thumb_immediate(code, TK_ADD, false, value, TK_SP, (uint32_t)moved);
        tk_thumb_access(code, TK_STR, value, in->rn, slot(in, TK_SP) + moved, TK_OFFSET);
    }
    if (computed & PC) {
        tk_thumb_constant(code, value, rule->address + 8);
        tk_thumb_access(code, TK_STR, value, in->rn, slot(in, TK_PC) + moved, TK_OFFSET);
    }
    if (reloads)
        tk_thumb_access(code, TK_LDR, value, in->rn, slot(in, value) + moved, TK_OFFSET);
}

static void store(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    bool pushes = in->rn == TK_SP && !in->add;
    int32_t moved = pushes ? 4 * tk_length(in->list) : 0;
    uint16_t computed = in->list & (pushes ? SP | PC : PC);
    if (pushes)
        tk_thumb_immediate(rule->code, TK_SUB, false, TK_SP, TK_SP, (uint32_t)moved);
    transfer_general(rule, moved);
    if (in->list & SP && !pushes)
        tk_thumb_access(rule->code, TK_STR, TK_SP, in->rn, slot(in, TK_SP), TK_OFFSET);
    if (computed)
        store_computed(rule, computed, moved);
    if (!pushes)
        write_back(rule);
    else if (!in->writeback)
        tk_thumb_immediate(rule->code, TK_ADD, false, TK_SP, TK_SP, (uint32_t)moved);
}

/* For a list so long that no register is left to hold SP and the PC meanwhile. They wait in `tk_rule_state`, with the
 * words of the two listed registers that serve as scratch. */
static void load_through_state(struct tk_rule *rule)
{
    struct tk_code *code = rule->code;
    const struct tk_instruction *in = rule->instruction;
    uint16_t rest = in->list & (BELOW_SP | LR) & (uint16_t)~tk_bit(in->rn);
    uint8_t pointer = tk_lowest(rest);
    rest &= rest - 1;
    uint8_t value = tk_lowest(rest);
    rest &= rest - 1;

    const uint8_t waiting[] = {pointer, value, TK_SP, TK_PC};
    tk_thumb_constant(code, pointer, (uint32_t)(uintptr_t)rule->state->spill);
    for (int32_t index = 0; index < 4; index++) {
        if (in->list & tk_bit(waiting[index])) {
            tk_thumb_access(code, TK_LDR, value, in->rn, slot(in, waiting[index]), TK_OFFSET);
            tk_thumb_access(code, TK_STR, value, pointer, 4 * index, TK_OFFSET);
        }
    }
    for (; rest; rest &= rest - 1)
        transfer_run(rule, tk_bit(tk_lowest(rest)), slot(in, tk_lowest(rest)));
    if (in->rn != TK_SP && in->list & tk_bit(in->rn))
        transfer_run(rule, tk_bit(in->rn), slot(in, in->rn));
    write_back(rule);

    if (in->list & SP) {
        tk_thumb_access(code, TK_LDR, value, pointer, 8, TK_OFFSET);
        tk_thumb_move(code, TK_SP, value);
    }
    if (in->list & PC)
        tk_thumb_access(code, TK_LDR, rule->target < TK_PC ? rule->target : value, pointer, 12, TK_OFFSET);
    if (in->list & PC && rule->target >= TK_PC)
        tk_thumb_push(code, tk_bit(value));
    tk_thumb_multiple(code, true, true, pointer, tk_bit(pointer) | tk_bit(value), false);
    if (in->list & PC && rule->target == TK_PC)
        tk_thumb_pop(code, PC);
}

static void load(struct tk_rule *rule)
{
    struct tk_code *code = rule->code;
    const struct tk_instruction *in = rule->instruction;
    uint16_t unlisted = (BELOW_SP | LR) & (uint16_t)~(in->list | tk_bit(in->rn));
    if (in->list & (SP | PC) && tk_length(unlisted) < 3) {
        load_through_state(rule);
        return;
    }
    uint8_t sp = TK_SP;
    uint8_t pc = TK_PC;
    if (in->list & SP) {
        sp = tk_rule_scratch(rule);
        tk_thumb_access(code, TK_LDR, sp, in->rn, slot(in, TK_SP), TK_OFFSET);
    }
    if (in->list & PC) {
        pc = rule->target == in->rn ? tk_rule_scratch(rule) : tk_rule_destination(rule, TK_PC);
        tk_thumb_access(code, TK_LDR, pc, in->rn, slot(in, TK_PC), TK_OFFSET);
    }
    transfer_general(rule, 0);
    write_back(rule);
    tk_rule_result(rule, TK_SP, sp);
    if (in->list & PC)
        tk_rule_result(rule, TK_PC, pc);
}

/* Emits the host's own ldm or stm, if it has one for this. */
static bool transfer_directly(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    bool is_load = in->operation == TK_LDM;
    uint16_t list = in->list;
    if (in->add == in->before || list & SP || (in->writeback && list & tk_bit(in->rn)))
        return false;
    if (list & PC) {
        uint16_t rest = list & (uint16_t)~PC;
        bool pops = in->rn == TK_SP && in->add && in->writeback;
        if (!is_load)
            return false;
        if (rule->target < TK_PC && tk_bit(rule->target) > rest) {
            list = rest | tk_bit(rule->target);
        } else if (pops && (rule->target != TK_PC || list & LR)) {
            tk_thumb_pop(rule->code, rest);
            tk_thumb_pop(rule->code, rule->target == TK_TARGET_STACKED ? 0 : tk_bit(rule->target));
            return true;
        } else if (rule->target != TK_PC || list & LR) {
            return false;
        }
    }
    /* The 16-bit encodings write the base back, which is harmless if it is dead. */
    bool base_is_free = rule->dead_registers & tk_bit(in->rn) & ~list && tk_is_low(in->rn);
    tk_thumb_multiple(rule->code, is_load, in->add, in->rn, list, in->writeback || base_is_free);
    return true;
}

void tk_rule_multiple(struct tk_rule *rule)
{
    const struct tk_instruction *in = rule->instruction;
    tk_rule_amend(rule, in->add == in->before ? TK_RULE_SIDE_EFFECT : TK_RULE_REGISTER);
    if (transfer_directly(rule))
        return;
    if (in->operation == TK_LDM)
        load(rule);
    else
        store(rule);
}
