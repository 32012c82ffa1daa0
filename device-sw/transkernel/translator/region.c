#include "region.h"

#include "cache.h"
#include "engine.h"

enum { LABEL_SPACING = 16 }; /* instructions */

static bool holds(const struct tk_region *region, uint32_t address)
{
    return address % 4 == 0 && (address - region->start) / 4 < region->count;
}

uint8_t tk_region_marks(const struct tk_region *region, uint32_t address)
{
    return holds(region, address) ? region->marks[(address - region->start) / 4] : 0;
}

void tk_region_mark(struct tk_region *region, uint32_t address, uint8_t marks)
{
    if (!holds(region, address))
        return;
    uint32_t index = (address - region->start) / 4;
    region->marks[index] |= marks;
    if (index >= region->extent)
        region->extent = index + 1;
}

void tk_region_open(struct tk_region *region, uint32_t start, uint32_t count)
{
    while (region->extent)
        region->marks[--region->extent] = 0;
    region->start = start;
    region->count = count;
}

void tk_region_fetch(const struct tk_region *region, uint32_t address, struct tk_instruction *instruction)
{
    tk_fetch(address, instruction);
    if (tk_region_marks(region, address) & TK_MARK_REFUSED) {
        instruction->unsupported = TK_UNSUPPORTED_UNPREDICTABLE;
        instruction->reads = UINT16_MAX;
        instruction->flags_read = TK_FLAGS_ALL;
        instruction->writes = instruction->flags_written = 0;
    }
}

bool tk_region_step_back(const struct tk_region *region, uint32_t *address, struct tk_instruction *instruction)
{
    if (tk_region_marks(region, *address) & TK_MARK_LABEL)
        return false;
    *address -= 4;
    tk_region_fetch(region, *address, instruction);
    return !instruction->unsupported && instruction->operation != TK_BL && instruction->operation != TK_BLX;
}

bool tk_goes_on(const struct tk_instruction *instruction)
{
    if (instruction->condition != TK_ALWAYS)
        return true;
    if (instruction->unsupported)
        return instruction->operation == TK_SVC || instruction->unsupported == TK_UNSUPPORTED_COPROCESSOR ||
               instruction->unsupported == TK_UNSUPPORTED_SYSTEM;
    return !(instruction->writes & tk_bit(TK_PC)) || instruction->operation == TK_BL ||
           instruction->operation == TK_BLX;
}

bool tk_calls_as_guest(uint32_t address, const struct tk_instruction *instruction)
{
    return tk_engine.config.mode != TK_FULL ||
           (instruction->operation == TK_BL && tk_reads_return_address(address + instruction->immediate));
}

static void mark_targets(struct tk_region *region, uint32_t address, const struct tk_instruction *instruction)
{
    struct tk_table table;
    if (instruction->unsupported) {
        if (tk_goes_on(instruction))
            tk_region_mark(region, address + 4, TK_MARK_LABEL);
    } else if (instruction->operation == TK_B) {
        tk_region_mark(region, address + instruction->immediate, TK_MARK_LABEL);
    } else if (instruction->operation == TK_BL || instruction->operation == TK_BLX) {
        if (tk_calls_as_guest(address, instruction))
            tk_region_mark(region, address + 4, TK_MARK_LABEL);
    } else if (instruction->writes & tk_bit(TK_PC) && tk_table_find(region, address, instruction, &table)) {
        for (uint32_t entry = 0; entry < table.count; entry++)
            tk_region_mark(region, tk_table_target(&table, entry), TK_MARK_LABEL);
    }
}

/* Code outside the window may come back to any place after such a branch, and is then translated up to the next label.
 * bhi and bcs are left alone, since a label would part a jump table from its bound. */
static bool may_come_back(const struct tk_region *region, uint32_t address, const struct tk_instruction *instruction)
{
    return instruction->operation == TK_B && instruction->condition != TK_HI && instruction->condition != TK_CS &&
           !holds(region, address + instruction->immediate);
}

static void walk(struct tk_region *region, uint32_t address)
{
    for (uint32_t unlabelled = 0; holds(region, address); address += 4) {
        if (tk_region_marks(region, address) & (TK_MARK_REACHED | TK_MARK_FOREIGN))
            return;
        if (!region->alone && tk_cache_label(address)) {
            tk_region_mark(region, address, TK_MARK_FOREIGN);
            return;
        }
        struct tk_instruction instruction;
        tk_region_fetch(region, address, &instruction);
        tk_region_mark(region, address, TK_MARK_REACHED);
        mark_targets(region, address, &instruction);
        if (!tk_goes_on(&instruction))
            return;
        unlabelled = tk_region_marks(region, address) & TK_MARK_LABEL ? 0 : unlabelled + 1;
        if (unlabelled >= LABEL_SPACING && may_come_back(region, address, &instruction))
            tk_region_mark(region, address + 4, TK_MARK_LABEL);
    }
}

void tk_region_discover(struct tk_region *region)
{
    for (uint32_t index = 0; index < region->extent; index++)
        region->marks[index] &= TK_MARK_REFUSED;
    for (uint32_t index = 0; index < tk_engine.config.cold_count; index++)
        if (tk_engine.config.cold[index] != region->start)
            tk_region_mark(region, tk_engine.config.cold[index], TK_MARK_FOREIGN);
    tk_region_mark(region, region->start, TK_MARK_LABEL);
    for (bool grew = true; grew;) {
        grew = false;
        for (uint32_t index = 0; index < region->extent; index++)
            if ((region->marks[index] & (uint8_t)~TK_MARK_REFUSED) == TK_MARK_LABEL) {
                walk(region, region->start + (4 * index));
                grew = true;
            }
    }
}
