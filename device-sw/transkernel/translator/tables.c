/* Recognises the jump tables of GCC and Clang:
 *
 *     cmp i, #n;  ldrls pc, [pc, i, lsl #2]                     cmp i, #n;  addls pc, pc, i, lsl #2
 *     cmp i, #n;  bhi;  adr t;  ldr pc, [t, i, lsl #2]          ... adr t;  ldr x, [t, i, lsl #2];  add pc, t, x
 *
 * Nothing is taken on trust: the bound and the base must follow from the instructions before the branch. */
#include "block.h"
#include "engine.h"
#include "region.h"

enum { MOST_ENTRIES = 256 };

/* How many values the instruction can give, if they start at 0 and are few; else 0. */
static uint32_t values_of(const struct tk_instruction *instruction)
{
    if (instruction->condition != TK_ALWAYS)
        return 0;
    if (instruction->operation == TK_AND && instruction->operand == TK_OPERAND_IMMEDIATE)
        return instruction->immediate + 1;
    if (instruction->operation == TK_UBFX && instruction->width < 32)
        return 1U << instruction->width;
    if (instruction->operation == TK_MOV && instruction->operand == TK_OPERAND_REGISTER && instruction->shift == TK_LSR)
        return 1U << (32 - instruction->amount);
    return 0;
}

/* A number that register `index` is under at `address`, when `known` holds there, or 0. */
static uint32_t bound_of(const struct tk_region *region, uint32_t address, uint8_t index, enum tk_condition known)
{
    struct tk_instruction before;
    for (int left = TK_LOOK_BACK; left > 0 && tk_region_step_back(region, &address, &before); left--) {
        if (before.writes & tk_bit(index))
            return before.rd == index ? values_of(&before) : 0;
        if (before.writes & tk_bit(TK_PC) && (before.condition == TK_HI || before.condition == TK_CS))
            known = before.condition ^ 1;
        if (!(before.flags_written & TK_FLAGS_NZCV))
            continue;
        if (before.operation == TK_CMP && before.condition == TK_ALWAYS && before.rn == index &&
            before.operand == TK_OPERAND_IMMEDIATE && (known == TK_LS || known == TK_CC))
            return before.immediate + (known == TK_LS);
        known = TK_ALWAYS;
    }
    return 0;
}

/* Whether the value of register `base` at `address` is that of the PC or of an adr. */
static bool value_of(const struct tk_region *region, uint32_t address, uint8_t base, uint32_t *value)
{
    if (base == TK_PC) {
        *value = address + 8;
        return true;
    }
    struct tk_instruction before;
    for (int left = TK_LOOK_BACK; left > 0 && tk_region_step_back(region, &address, &before); left--) {
        if (!(before.writes & tk_bit(base)))
            continue;
        if ((before.operation != TK_ADD && before.operation != TK_SUB) || before.condition != TK_ALWAYS ||
            before.rn != TK_PC || before.operand != TK_OPERAND_IMMEDIATE)
            return false;
        *value = address + 8 + (before.operation == TK_ADD ? before.immediate : -before.immediate);
        return true;
    }
    return false;
}

static bool is_scaled(const struct tk_instruction *instruction, uint8_t amount)
{
    return instruction->operand == TK_OPERAND_REGISTER && instruction->shift == TK_LSL &&
           instruction->amount == amount && instruction->rm != TK_SP && instruction->rm != TK_PC &&
           instruction->rn != TK_SP;
}

static bool loads_entry(const struct tk_instruction *instruction)
{
    return instruction->operation == TK_LOAD && instruction->size == 4 && instruction->add && !instruction->writeback &&
           is_scaled(instruction, 2);
}

bool tk_table_find(const struct tk_region *region, uint32_t address, const struct tk_instruction *instruction,
                   struct tk_table *table)
{
    if (tk_engine.config.mode != TK_FULL)
        return false;
    *table = (struct tk_table){.index = instruction->rm, .guard = TK_NO_REGISTER};
    uint32_t indexed_at = address;
    bool relative = instruction->operation == TK_ADD && is_scaled(instruction, 0) && instruction->rn != TK_PC;
    if (relative) {
        struct tk_instruction load;
        if (!tk_region_step_back(region, &indexed_at, &load) || !loads_entry(&load) || load.condition != TK_ALWAYS ||
            load.rd != instruction->rm || load.rn != instruction->rn || load.rd == load.rm || load.rd == load.rn)
            return false;
        table->index = load.rm;
    } else if (instruction->operation == TK_ADD && is_scaled(instruction, 2) && instruction->rn == TK_PC) {
        table->of_branches = true;
    } else if (!loads_entry(instruction)) {
        return false;
    }
    if (!value_of(region, indexed_at, instruction->rn, &table->address)) {
        /* Clang lifts the adr out of loops, and the table is right after the branch. */
        if (instruction->condition != TK_ALWAYS)
            return false;
        table->address = address + 4;
        table->guard = instruction->rn;
    }
    table->origin = relative ? table->address : 0;
    table->count = bound_of(region, indexed_at, table->index, instruction->condition);
    if (table->count == 0 || table->count > MOST_ENTRIES || table->address % 4)
        return false;
    if (!table->of_branches && !tk_is_constant(table->address, 4 * table->count))
        return false;
    return table->guard == TK_NO_REGISTER || tk_text_at(tk_table_target(table, 0));
}

uint32_t tk_table_target(const struct tk_table *table, uint32_t entry)
{
    uint32_t address = table->address + (4 * entry);
    return table->of_branches ? address : table->origin + *(const uint32_t *)tk_pointer(address);
}
