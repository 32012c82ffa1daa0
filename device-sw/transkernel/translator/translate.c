/* Fits a block into the cache: with a narrower window, in a later gap, or after a flush. */
#include "layout.h"

enum { WORTH_A_BLOCK = 16 }; /* instructions */

static struct tk_block block;

/* A basic block, as a generic translator takes them. */
static void emit_baseline(void)
{
    static struct tk_instruction instructions[TK_LONGEST_STRETCH];
    uint32_t start = block.region.start;
    uint32_t count = 0;
    const struct tk_instruction *last;
    do {
        last = &instructions[count];
        tk_fetch(start + (4 * count), &instructions[count]);
        count++;
    } while (!last->unsupported && !(last->writes & tk_bit(TK_PC)) && count < block.region.count &&
             count < tk_engine.config.longest_stretch && !tk_is_cold(start + (4 * count)));
    uint32_t end = start + (4 * count);
    tk_region_mark(&block.region, start, TK_MARK_REACHED | TK_MARK_LABEL);
    tk_emit_label(&block, start);
    tk_emit_stretch(&block, start, count);
    if (count > 1 || !last->unsupported)
        tk_baseline_lower(&block, start, instructions, last->unsupported ? count - 1 : count);
    if (last->unsupported) {
        tk_emit_unsupported(&block, end - 4);
        tk_note(&block, end - 4, TK_RULE_ROWS);
    } else if (last->condition != TK_ALWAYS || !(last->writes & tk_bit(TK_PC))) {
        tk_emit_goto(&block, TK_ALWAYS, end);
        tk_note_bytes(&block, end, 0, TK_RULE_ROWS);
    }
}

static bool attempt(void)
{
    for (bool done = false; !done;) {
        block.code = tk_cache_open();
        block.noted = block.code.at;
        block.fixup_count = block.fitted = block.line_count = block.first_line = 0;
        block.tally = (struct tk_tally){};
        done = tk_engine.config.mode == TK_BASELINE;
        if (done)
            emit_baseline();
        else
            done = tk_emit_region(&block);
    }
    return !block.code.full && !block.code.refused;
}

static void add_up(void)
{
    struct tk_statistics *statistics = &tk_engine.statistics;
    statistics->blocks++;
    statistics->guest_bytes += block.tally.guest_bytes;
    statistics->code_bytes +=
        tk_address(block.code.at) - tk_address(block.labels[0]) + block.tally.stub_bytes - block.tally.counter_bytes;
    for (int row = 0; row < TK_RULE_ROWS; row++)
        statistics->rules[row] += block.tally.rules[row];
}

/* Fits as much of the window as is worth a block before the next pin. */
static bool fill_gap(uint32_t address, uint32_t window)
{
    for (;;) {
        tk_region_open(&block.region, address, window);
        if (attempt())
            return true;
        if (block.fitted < WORTH_A_BLOCK && block.code.full)
            return false;
        window = block.code.full ? block.fitted - (block.fitted / 8) : window / 2;
        if (!window)
            return false;
    }
}

static bool fit(uint32_t address, uint32_t end)
{
    uint32_t window = tk_engine.config.mode == TK_BASELINE ? TK_LONGEST_STRETCH : tk_engine.config.memory_size / 64;
    window = window < TK_WIDEST_WINDOW ? window : TK_WIDEST_WINDOW;
    window = window < (end - address) / 4 ? window : (end - address) / 4;
    for (bool flushed = false; !fill_gap(address, window);) {
        if (tk_cache_skip())
            continue;
        tk_cache_unskip();
        if (window == 1 && flushed)
            return false;
        if (flushed)
            window = (window < WORTH_A_BLOCK ? window : WORTH_A_BLOCK) / 2;
        else
            tk_flush();
        flushed = true;
    }
    add_up();
    return true;
}

uint16_t *tk_translate(uint32_t address)
{
    block.region.alone = false;
    block.capacity = 0;
    if (!fit(address, tk_text_at(address)->end))
        return nullptr;
    tk_cache_commit(&block.code);
    return block.labels[0];
}

uint32_t tk_list(uint32_t address, uint32_t end, struct tk_line *lines, uint32_t capacity)
{
    const struct tk_text *text = tk_text_at(address);
    if (!text || address % 4 || end < address + 4)
        return 0;
    block.region.alone = true;
    block.lines = lines;
    block.capacity = capacity;
    bool fits = fit(address, end < text->end ? end : text->end);
    tk_cache_unskip();
    return fits ? block.line_count : 0;
}
