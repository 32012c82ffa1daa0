/* Chooses the translation of each instruction that writes the PC, and emits calls, returns and jump tables. */
#include "layout.h"

enum { FRAME_POINTER = 11 };

static bool is_plain(uint8_t number)
{
    return number != TK_SP && number != TK_PC;
}

static void emit_entries(struct tk_block *block, const struct tk_table *table)
{
    struct tk_code *code = &block->code;
    tk_thumb_tbh(code, table->index);
    uint16_t *entries = code->at;
    for (uint32_t entry = 0; entry < table->count; entry++)
        tk_thumb_halfword(code, 0);
    tk_note_data(block, 2 * table->count);
    for (uint32_t entry = 0; entry < table->count && !code->full; entry++) {
        uint32_t target = tk_table_target(table, entry);
        if (tk_refer_forward(block, &entries[entry], entries, target))
            continue;
        /* tbh goes forward only, and can't be chained: other targets have a branch after the table. */
        uint32_t first = 0;
        while (tk_table_target(table, first) != target)
            first++;
        entries[entry] = first < entry ? entries[first] : (uint16_t)(code->at - entries);
        if (first == entry)
            tk_emit_goto(block, TK_ALWAYS, target);
    }
}

/* Emits the table behind a test of its base, and returns with the place for the case that the test fails. */
static void emit_guarded(struct tk_block *block, const struct tk_table *table)
{
    struct tk_code *code = &block->code;
    uint8_t scratch = table->guard == 0;
    tk_thumb_push(code, tk_bit(scratch));
    tk_thumb_constant(code, scratch, table->address);
    tk_thumb_register(code, TK_EOR, false, scratch, scratch, table->guard);
    uint16_t *same = tk_thumb_branch_if_zero(code, true, scratch);
    tk_thumb_pop(code, tk_bit(scratch));
    uint16_t *other = tk_thumb_branch(code, TK_BRANCH_LONG, TK_ALWAYS, nullptr);
    tk_thumb_land(code, same);
    tk_thumb_pop(code, tk_bit(scratch));
    emit_entries(block, table);
    tk_thumb_land(code, other);
}

/* A call that leaves the guest's return address in LR. */
static void emit_guest_call(struct tk_block *block, uint32_t address, const struct tk_instruction *instruction)
{
    struct tk_code *code = &block->code;
    if (instruction->operation == TK_BLX)
        tk_thumb_push(code, tk_bit(instruction->rm));
    tk_thumb_constant(code, TK_LR, address + 4);
    if (instruction->operation == TK_BLX)
        tk_thumb_branch(code, TK_BRANCH_LONG, TK_ALWAYS, tk_cache_veneer(TK_GATE_JUMP));
    else
        tk_emit_goto(block, TK_ALWAYS, address + instruction->immediate);
}

/* Whether a b ends an epilogue, and goes to a function that uses the return address as data. */
static bool passes_link_on(const struct tk_region *region, uint32_t address, uint32_t target)
{
    struct tk_instruction before;
    for (int left = TK_LOOK_BACK; left > 0 && tk_region_step_back(region, &address, &before); left--)
        if (before.writes & tk_bit(TK_LR))
            return before.writes & tk_bit(TK_SP) && tk_reads_return_address(target);
    return false;
}

/* Such a tail call goes through the engine, which gives it the guest's LR. */
static void emit_tail_call(struct tk_code *code, uint32_t target)
{
    tk_thumb_push(code, tk_bit(0) | tk_bit(1));
    tk_thumb_constant(code, 0, target);
    tk_thumb_access(code, TK_STR, 0, TK_SP, 4, TK_OFFSET);
    tk_thumb_pop(code, tk_bit(0));
    tk_thumb_branch(code, TK_BRANCH_LONG, TK_ALWAYS, tk_cache_veneer(TK_GATE_JUMP));
}

/* What has no form with a condition of its own. */
static bool emit_unconditional(struct tk_block *block, struct tk_rule *rule, uint32_t *guest_bytes)
{
    const struct tk_instruction *instruction = rule->instruction;
    struct tk_table table;
    if (instruction->operation == TK_B) {
        emit_tail_call(&block->code, rule->address + instruction->immediate);
        return true;
    }
    if (instruction->operation == TK_BLX && !is_plain(instruction->rm))
        return false;
    if (instruction->operation == TK_BLX && tk_engine.config.mode == TK_FULL) {
        tk_emit_host_call(block, instruction->rm);
        tk_emit_return_point(block, rule->address + 4);
        return true;
    }
    if (instruction->operation == TK_BL || instruction->operation == TK_BLX) {
        emit_guest_call(block, rule->address, instruction);
        return true;
    }
    bool moves = tk_is_plain_move(instruction);
    if (instruction->operation == TK_BX || moves) {
        if (is_plain(instruction->rm)) {
            tk_emit_jump(block, instruction->rm);
            return true;
        }
        if (instruction->rm == TK_PC) {
            tk_emit_goto(block, TK_ALWAYS, rule->address + 8);
            return true;
        }
        if (!moves)
            return false;
    }
    if (tk_table_find(&block->region, rule->address, instruction, &table)) {
        *guest_bytes += table.of_branches ? 0 : 4 * table.count;
        if (table.guard == TK_NO_REGISTER) {
            emit_entries(block, &table);
            return true;
        }
        emit_guarded(block, &table);
    }
    return tk_emit_computed_jump(block, rule);
}

/* A return takes either kind of address, but a guest's costs a fault. The ends of setjmp and longjmp expect one: LR has
 * just been read as data, or loaded from elsewhere than a frame. */
static bool expects_guest_address(const struct tk_region *region, uint32_t address, const struct tk_instruction *last)
{
    if (last->operation != TK_BX && last->operation != TK_MOV)
        return false;
    struct tk_instruction before;
    for (int left = TK_LOOK_BACK; left > 0 && tk_region_step_back(region, &address, &before); left--) {
        if (before.writes & tk_bit(TK_LR))
            return before.operation == TK_LDM && before.rn != TK_SP && before.rn != FRAME_POINTER;
        if (tk_reads_link_as_data(&before))
            return true;
    }
    return false;
}

bool tk_emit_transfer(struct tk_block *block, uint32_t address, const struct tk_instruction *instruction)
{
    struct tk_code *code = &block->code;
    struct tk_rule rule = tk_rule_for(block, address, instruction);
    enum tk_condition condition = instruction->condition;
    bool returns = tk_engine.config.mode == TK_FULL && tk_is_return(instruction) &&
                   !expects_guest_address(&block->region, address, instruction);
    uint32_t target = address + instruction->immediate;
    uint32_t guest_bytes = 4;
    bool direct = instruction->operation == TK_B &&
                  !(tk_engine.config.mode == TK_FULL && passes_link_on(&block->region, address, target));
    if (direct || tk_jumps_to_constant(address, instruction, &target)) {
        tk_emit_goto(block, condition, target);
    } else if (instruction->operation == TK_BL && !tk_calls_as_guest(address, instruction)) {
        tk_emit_branch(block, TK_BRANCH_LINK, condition, target);
        tk_emit_return_point(block, address + 4);
    } else if (returns && (instruction->operation == TK_BX || instruction->operation == TK_MOV)) {
        code->condition = condition;
        tk_thumb_bx(code, TK_LR);
        code->condition = TK_ALWAYS;
    } else if (returns) {
        rule.target = TK_PC;
        if (!tk_rule_translate(&rule))
            return false;
    } else {
        uint16_t *skip = nullptr;
        if (condition != TK_ALWAYS)
            skip = tk_thumb_branch(code, TK_BRANCH_LONG, condition ^ 1, nullptr);
        if (!emit_unconditional(block, &rule, &guest_bytes))
            return false;
        tk_thumb_land(code, skip);
        rule.class = TK_RULE_NO_COUNTERPART;
    }
    tk_note_bytes(block, address, guest_bytes, rule.class);
    return true;
}
