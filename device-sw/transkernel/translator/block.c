/* Labels, direct branches, counters and notes: what all modes emit alike. */
#include "layout.h"

struct tk_code *tk_block_code(struct tk_block *block)
{
    return &block->code;
}

static void add_line(struct tk_block *block, const uint16_t *end, uint32_t data_bytes)
{
    if (block->line_count < block->capacity)
        block->lines[block->line_count] = (struct tk_line){
            .host = tk_address(block->noted),
            .host_bytes = tk_address(end) - tk_address(block->noted),
            .data_bytes = data_bytes,
            .rule = TK_RULE_ROWS,
        };
    block->line_count++;
    block->noted = end;
}

void tk_note_data(struct tk_block *block, uint32_t bytes)
{
    add_line(block, block->code.at, bytes);
}

void tk_note_bytes(struct tk_block *block, uint32_t address, uint32_t guest_bytes, uint32_t rule)
{
    if (block->noted != block->code.at || (guest_bytes && block->first_line == block->line_count))
        add_line(block, block->code.at, 0);
    for (uint32_t index = block->first_line; index < block->line_count && index < block->capacity; index++) {
        block->lines[index].guest = address;
        if (index == block->first_line) {
            block->lines[index].guest_bytes = guest_bytes;
            block->lines[index].rule = rule;
        }
    }
    block->first_line = block->line_count;
    if (guest_bytes && !block->code.full)
        block->fitted = (address - block->region.start) / 4;
    block->tally.guest_bytes += guest_bytes;
    if (rule < TK_RULE_ROWS)
        block->tally.rules[rule]++;
}

void tk_note(struct tk_block *block, uint32_t address, uint32_t rule)
{
    tk_note_bytes(block, address, 4, rule);
}

static uint16_t **label_of(struct tk_block *block, uint32_t address)
{
    const uint8_t ours = TK_MARK_REACHED | TK_MARK_LABEL;
    if ((tk_region_marks(&block->region, address) & ours) != ours)
        return nullptr;
    return &block->labels[(address - block->region.start) / 4];
}

void tk_emit_label(struct tk_block *block, uint32_t address)
{
    uint16_t *place = tk_thumb_label(&block->code);
    block->labels[(address - block->region.start) / 4] = place;
    tk_cache_cell(&block->code, TK_CELL_LABEL, address, tk_address(place));
}

void tk_emit_counter(struct tk_code *code, uint32_t address, uint32_t count)
{
    tk_thumb_16(code, 0xb500); /* push {lr} */
    tk_thumb_branch(code, TK_BRANCH_LINK, TK_ALWAYS, tk_cache_veneer(TK_GATE_COUNT));
    tk_thumb_halfword(code, count);
    tk_thumb_halfword(code, address & 0xffff);
    tk_thumb_halfword(code, address >> 16);
    tk_thumb_32(code, 0xf85deb04); /* pop {lr} */
}

void tk_emit_stretch(struct tk_block *block, uint32_t address, uint32_t count)
{
    tk_thumb_label(&block->code);
    if (!tk_engine.config.counting)
        return;
    tk_emit_counter(&block->code, address, count);
    add_line(block, block->code.at - 2, 6);
    tk_note_bytes(block, address, 0, TK_RULE_ROWS);
    block->tally.counter_bytes += TK_COUNTER_BYTES;
}

// NOLINTNEXTLINE(readability-non-const-parameter): tk_resolve writes there
bool tk_refer_forward(struct tk_block *block, uint16_t *place, const uint16_t *table, uint32_t target)
{
    uint16_t *const *label = label_of(block, target);
    if (!label || *label)
        return false;
    if (block->fixup_count == TK_MOST_FIXUPS)
        block->code.refused = true;
    else
        block->fixups[block->fixup_count++] = (struct tk_fixup){place, table, target};
    return true;
}

void tk_resolve(struct tk_block *block)
{
    for (uint32_t index = 0; index < block->fixup_count && !block->code.full; index++) {
        const struct tk_fixup *fixup = &block->fixups[index];
        const uint16_t *label = *label_of(block, fixup->target);
        if (!fixup->table)
            tk_thumb_retarget(fixup->place, label);
        else if (label - fixup->table <= UINT16_MAX)
            *fixup->place = (uint16_t)(label - fixup->table);
        else
            block->code.refused = true;
    }
}

static void add_stub(struct tk_block *block, enum tk_gate gate, uint32_t guest, uint16_t *branch)
{
    tk_cache_stub(&block->code, gate, guest, branch);
    block->tally.stub_bytes += sizeof(struct tk_cell);
}

/* Branches are always long, so that counters change neither their size nor their number. */
void tk_emit_branch(struct tk_block *block, enum tk_branch kind, enum tk_condition condition, uint32_t target)
{
    uint16_t *branch = tk_thumb_branch(&block->code, kind, condition, nullptr);
    if (!branch || tk_refer_forward(block, branch, nullptr, target))
        return;
    uint16_t *const *label = label_of(block, target);
    const struct tk_cell *known = block->region.alone ? nullptr : tk_cache_label(target);
    if (label)
        tk_thumb_retarget(branch, *label);
    else if (known)
        tk_thumb_retarget(branch, tk_pointer(known->host));
    else
        add_stub(block, TK_GATE_CHAIN, target, branch);
}

void tk_emit_goto(struct tk_block *block, uint32_t condition, uint32_t target)
{
    tk_emit_branch(block, TK_BRANCH_LONG, (enum tk_condition)condition, target);
}

void tk_emit_unsupported_if(struct tk_block *block, enum tk_condition condition, uint32_t address)
{
    add_stub(block, TK_GATE_UNSUPPORTED, address, tk_thumb_branch(&block->code, TK_BRANCH_LONG, condition, nullptr));
}

void tk_emit_unsupported(struct tk_block *block, uint32_t address)
{
    tk_emit_unsupported_if(block, TK_ALWAYS, address);
}

void tk_emit_return_point(struct tk_block *block, uint32_t address)
{
    tk_cache_cell(&block->code, TK_CELL_RETURN, address, tk_address(tk_thumb_label(&block->code)) | 1);
}
