/* Branches whose target is known only at run time. In TK_FULL they probe the hash table inline, comparing with eor
 * and cbz so as to keep the flags. A miss, and any such branch in the other modes, goes to TK_GATE_JUMP. */
#include "layout.h"

/* The low registers that a lookup saves and uses. */
struct probe {
    uint8_t key, host, target;
    uint16_t saved;
    uint16_t *literal_load;
};

static uint8_t take_low(struct probe *probe, uint16_t busy)
{
    uint8_t number = (uint8_t)__builtin_ctz(~(uint32_t)(busy | probe->saved));
    probe->saved |= tk_bit(number);
    return number;
}

/* Leaves `key` 0 on a hit, and `host` its code. */
static void emit_probe(struct tk_code *code, struct probe *probe)
{
    probe->literal_load = code->at;
    tk_thumb_32(code, 0xf8df0000 | (uint32_t)probe->host << 12); /* ldr.w host, [pc, #offset to come] */
    tk_thumb_field(code, TK_BFI, probe->host, probe->target, 2, tk_cache_hash().bits);
    tk_thumb_pair(code, true, probe->key, probe->host, probe->host, 0, TK_OFFSET);
    tk_thumb_register(code, TK_EOR, false, probe->key, probe->key, probe->target);
}

static uint32_t aligned_pc(const uint16_t *instruction)
{
    return (tk_address(instruction) + 4) & ~3U;
}

/* The end of a miss, whose target is pushed. The probe's literal follows, where nothing runs into it. */
static void emit_miss(struct tk_block *block, const struct probe *probe)
{
    struct tk_code *code = &block->code;
    tk_thumb_branch(code, TK_BRANCH_LONG, TK_ALWAYS, tk_cache_veneer(TK_GATE_JUMP));
    uint32_t literal = tk_address(code->at);
    tk_thumb_halfword(code, tk_cache_hash().table & 0xffff);
    tk_thumb_halfword(code, tk_cache_hash().table >> 16);
    tk_note_data(block, 4);
    if (!code->full)
        probe->literal_load[1] |= (uint16_t)(literal - aligned_pc(probe->literal_load));
}

/* `probe->saved` is pushed, over a word for the PC. */
static void emit_lookup(struct tk_block *block, struct probe *probe)
{
    struct tk_code *code = &block->code;
    int32_t slot = 4 * __builtin_popcount(probe->saved);
    emit_probe(code, probe);
    uint16_t *miss = tk_thumb_branch_if_zero(code, false, probe->key);
    tk_thumb_access(code, TK_STR, probe->host, TK_SP, slot, TK_OFFSET);
    tk_thumb_pop(code, probe->saved | tk_bit(TK_PC));
    tk_thumb_land(code, miss);
    tk_thumb_access(code, TK_STR, probe->target, TK_SP, slot, TK_OFFSET);
    tk_thumb_pop(code, probe->saved);
    emit_miss(block, probe);
}

void tk_emit_jump(struct tk_block *block, uint32_t target)
{
    struct probe probe = {.target = (uint8_t)target};
    if (tk_engine.config.mode != TK_FULL) {
        tk_thumb_push(&block->code, tk_bit(probe.target));
        tk_thumb_branch(&block->code, TK_BRANCH_LONG, TK_ALWAYS, tk_cache_veneer(TK_GATE_JUMP));
        return;
    }
    probe.key = take_low(&probe, tk_bit(probe.target));
    probe.host = take_low(&probe, tk_bit(probe.target));
    tk_thumb_push(&block->code, probe.saved | tk_bit(TK_LR));
    emit_lookup(block, &probe);
}

void tk_emit_host_call(struct tk_block *block, uint8_t target)
{
    struct tk_code *code = &block->code;
    struct probe probe = {.target = target};
    probe.key = take_low(&probe, tk_bit(target));
    probe.host = target == TK_LR ? take_low(&probe, 0) : TK_LR;
    tk_thumb_push(code, probe.saved);
    emit_probe(code, &probe);
    uint16_t *hit = tk_thumb_branch_if_zero(code, true, probe.key);
    tk_thumb_pop(code, probe.saved);
    tk_thumb_push(code, tk_bit(target));
    uint16_t *link = code->at;
    tk_thumb_32(code, 0xf20f0e00); /* addw lr, pc, #offset to come */
    emit_miss(block, &probe);
    tk_thumb_land(code, hit);
    tk_thumb_move(code, TK_LR, probe.host);
    tk_thumb_pop(code, probe.saved);
    tk_thumb_blx(code, TK_LR);
    if (!code->full)
        link[1] |= (uint16_t)((tk_address(code->at) | 1) - aligned_pc(link));
}

bool tk_emit_computed_jump(struct tk_block *block, struct tk_rule *rule)
{
    struct tk_code *code = &block->code;
    uint16_t operands = rule->instruction->reads | rule->instruction->writes;
    bool inline_lookup = tk_engine.config.mode == TK_FULL;
    /* Most often the target can be computed into a register that the lookup has saved already. */
    bool early = inline_lookup && !(operands & tk_bit(TK_SP)) && __builtin_popcount(operands & 0xff) <= 5;
    struct probe probe = {};
    probe.key = take_low(&probe, early ? operands : 0);
    probe.host = take_low(&probe, early ? operands : 0);
    probe.target = take_low(&probe, early ? operands : 0);
    if (early) {
        tk_thumb_push(code, probe.saved | tk_bit(TK_LR));
        rule->dead_registers = tk_bit(probe.key) | tk_bit(probe.host);
    }
    rule->target = early ? probe.target : TK_TARGET_STACKED;
    if (!tk_rule_translate(rule))
        return false;
    if (!inline_lookup) {
        tk_thumb_branch(code, TK_BRANCH_LONG, TK_ALWAYS, tk_cache_veneer(TK_GATE_JUMP));
        return true;
    }
    if (!early) {
        tk_thumb_push(code, probe.saved);
        tk_thumb_access(code, TK_LDR, probe.target, TK_SP, 12, TK_OFFSET);
    }
    emit_lookup(block, &probe);
    return true;
}
