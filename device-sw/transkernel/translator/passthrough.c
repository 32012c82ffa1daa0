/* Emits a region stretch by stretch, with the guest's registers and flags in the host's. Everything is live between
 * stretches; within one, a backward pass tells each rule what it may spoil. */
#include "layout.h"

static struct step {
    struct tk_instruction instruction;
    uint16_t dead_registers;
    uint8_t dead_flags;
} steps[TK_LONGEST_STRETCH];

static bool ends_stretch(const struct tk_instruction *instruction)
{
    return instruction->unsupported || instruction->writes & tk_bit(TK_PC);
}

static uint32_t read_stretch(const struct tk_region *region, uint32_t address)
{
    for (uint32_t count = 1;; count++, address += 4) {
        struct tk_instruction *instruction = &steps[count - 1].instruction;
        tk_region_fetch(region, address, instruction);
        if (ends_stretch(instruction) || count == tk_engine.config.longest_stretch ||
            (tk_region_marks(region, address + 4) & (TK_MARK_REACHED | TK_MARK_LABEL)) != TK_MARK_REACHED)
            return count;
    }
}

static void find_dead(uint32_t count)
{
    uint16_t registers = 0;
    uint8_t flags = 0;
    while (count--) {
        const struct tk_instruction *instruction = &steps[count].instruction;
        steps[count].dead_registers = registers & (uint16_t)~(tk_bit(TK_SP) | tk_bit(TK_PC));
        steps[count].dead_flags = flags;
        if (instruction->condition == TK_ALWAYS) {
            registers |= instruction->writes;
            flags |= instruction->flags_written;
        }
        registers &= (uint16_t)~instruction->reads;
        flags &= (uint8_t)~instruction->flags_read;
    }
}

struct tk_rule tk_rule_for(struct tk_block *block, uint32_t address, const struct tk_instruction *instruction)
{
    uint32_t literal;
    return (struct tk_rule){
        .code = &block->code,
        .instruction = instruction,
        .address = address,
        .state = &tk_engine.rule_state,
        .fold_literal = tk_constant_literal(address, instruction, &literal),
    };
}

static bool emit_step(struct tk_block *block, uint32_t address, const struct step *step)
{
    const struct tk_instruction *instruction = &step->instruction;
    if (instruction->unsupported) {
        tk_emit_unsupported_if(block, instruction->condition, address);
        tk_note(block, address, TK_RULE_ROWS);
        return true;
    }
    if (instruction->writes & tk_bit(TK_PC))
        return tk_emit_transfer(block, address, instruction);
    struct tk_rule rule = tk_rule_for(block, address, instruction);
    rule.dead_registers = step->dead_registers;
    rule.dead_flags = step->dead_flags;
    if (!tk_rule_translate(&rule))
        return false;
    tk_note(block, address, rule.class);
    return true;
}

bool tk_emit_region(struct tk_block *block)
{
    struct tk_region *region = &block->region;
    struct tk_code *code = &block->code;
    tk_region_discover(region);
    for (uint32_t index = 0; index < region->extent; index++)
        block->labels[index] = nullptr;
    for (uint32_t index = 0; index < region->extent && !code->full && !code->refused;) {
        uint32_t address = region->start + (4 * index);
        if (!(region->marks[index] & TK_MARK_REACHED)) {
            index++;
            continue;
        }
        if (region->marks[index] & TK_MARK_LABEL)
            tk_emit_label(block, address);
        uint32_t count = read_stretch(region, address);
        find_dead(count);
        tk_emit_stretch(block, address, count);
        for (uint32_t step = 0; step < count; step++, index++, address += 4)
            if (!emit_step(block, address, &steps[step])) {
                region->marks[index] |= code->full ? 0 : TK_MARK_REFUSED;
                return code->full;
            }
        const struct tk_instruction *last = &steps[count - 1].instruction;
        bool runs_on = tk_goes_on(last) && !(last->unsupported && last->condition == TK_ALWAYS);
        if (runs_on && !(tk_region_marks(region, address) & TK_MARK_REACHED)) {
            tk_emit_goto(block, TK_ALWAYS, address);
            tk_note_bytes(block, address, 0, TK_RULE_ROWS);
        }
    }
    tk_resolve(block);
    /* A pin takes 4 bytes, and the last return address may have only a short return after it. */
    tk_thumb_halfword(code, 0);
    return true;
}
