/* Lets host.py translate one instruction. */
#include "rules/rules.h"

struct translation {
    uint32_t word, address, state, dead_registers, dead_flags, target, room; /* given */
    uint32_t translated, full, rule_class, count, halfwords;
    uint16_t code[256];
};

void translate(struct translation *translation)
{
    struct tk_instruction instruction;
    tk_decode(translation->word, &instruction);
    struct tk_code code = {
        .at = translation->code,
        .end = translation->code + translation->room,
        .condition = TK_ALWAYS,
    };
    struct tk_rule rule = {
        .code = &code,
        .instruction = &instruction,
        .address = translation->address,
        .state = (struct tk_rule_state *)(uintptr_t)translation->state,
        .dead_registers = (uint16_t)translation->dead_registers,
        .dead_flags = (uint8_t)translation->dead_flags,
        .target = (uint8_t)translation->target,
    };
    translation->translated = tk_rule_translate(&rule);
    translation->full = code.full;
    translation->rule_class = rule.class;
    translation->count = code.count;
    translation->halfwords = (uint32_t)(code.at - translation->code);
}

/* A branch aimed `distance` bytes from itself. Returns its length in halfwords, or 0 if refused. */
uint32_t branch(enum tk_branch kind, enum tk_condition condition, int32_t distance, uint16_t *halfwords)
{
    struct tk_code code = {.at = halfwords, .end = halfwords + 2, .condition = TK_ALWAYS};
    tk_thumb_branch(&code, kind, condition, (const void *)((intptr_t)halfwords + distance));
    return code.refused ? 0 : (uint32_t)(code.at - halfwords);
}
