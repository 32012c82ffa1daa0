/* Questions about the guest's code. */
#include "block.h"
#include "engine.h"

enum { SEARCHED_INSTRUCTIONS = 256, SEARCHED_PATHS = 16 };

const struct tk_text *tk_text_at(uint32_t address)
{
    for (uint32_t index = 0; index < tk_engine.config.text_count; index++) {
        const struct tk_text *text = &tk_engine.config.text[index];
        if (address >= text->start && address < text->end && text->end - address >= 4)
            return text;
    }
    return nullptr;
}

bool tk_is_constant(uint32_t address, uint32_t bytes)
{
    const struct tk_text *text = tk_text_at(address);
    return text && text->constant && text->end - address >= bytes;
}

bool tk_constant_word(uint32_t address, uint32_t *word)
{
    if (!tk_is_constant(address, 4))
        return false;
    __builtin_memcpy(word, tk_pointer(address), 4);
    return true;
}

bool tk_is_cold(uint32_t address)
{
    for (uint32_t index = 0; index < tk_engine.config.cold_count; index++)
        if (tk_engine.config.cold[index] == address)
            return true;
    return false;
}

void tk_fetch(uint32_t address, struct tk_instruction *instruction)
{
    tk_decode(*(const uint32_t *)tk_pointer(address), instruction);
}

bool tk_constant_literal(uint32_t address, const struct tk_instruction *instruction, uint32_t *literal)
{
    *literal = address + 8 + (instruction->add ? instruction->immediate : -instruction->immediate);
    return instruction->operation == TK_LOAD && instruction->rn == TK_PC &&
           instruction->operand == TK_OPERAND_IMMEDIATE && tk_is_constant(*literal, instruction->size);
}

bool tk_jumps_to_constant(uint32_t address, const struct tk_instruction *instruction, uint32_t *target)
{
    uint32_t literal;
    return instruction->writes & tk_bit(TK_PC) && tk_constant_literal(address, instruction, &literal) &&
           tk_constant_word(literal, target);
}

bool tk_follows_branch(uint32_t address)
{
    if (address % 4 || !tk_text_at(address - 4))
        return false;
    struct tk_instruction before;
    tk_fetch(address - 4, &before);
    return !before.unsupported && before.writes & tk_bit(TK_PC);
}

bool tk_is_plain_move(const struct tk_instruction *instruction)
{
    return instruction->operation == TK_MOV && instruction->operand == TK_OPERAND_REGISTER && !instruction->amount;
}

bool tk_is_return(const struct tk_instruction *instruction)
{
    switch (instruction->operation) {
    case TK_BX:
        return instruction->rm == TK_LR;
    case TK_MOV:
        return tk_is_plain_move(instruction) && instruction->rd == TK_PC && instruction->rm == TK_LR;
    case TK_LOAD:
        return instruction->rd == TK_PC && instruction->rn == TK_SP;
    case TK_LDM:
        return instruction->list & tk_bit(TK_PC);
    default:
        return false;
    }
}

bool tk_reads_link_as_data(const struct tk_instruction *instruction)
{
    bool saves = (instruction->operation == TK_STM || instruction->operation == TK_STORE) && instruction->rn == TK_SP;
    return !instruction->unsupported && instruction->reads & tk_bit(TK_LR) && !saves && !tk_is_return(instruction);
}

/* False only for a word that surely neither uses LR nor branches, which saves decoding most. A32 names registers in
 * four nibbles, but for ldm, stm, b and bl, which have 10 in bits 27 and 26. */
static bool may_name_link(uint32_t word)
{
    return (word >> 26 & 3) == 2 || (word >> 1 & word >> 2 & word >> 3 & 0x11101);
}

/* The places where paths start. Each is searched once. */
struct search {
    uint32_t starts[SEARCHED_PATHS];
    uint32_t count;
    int left;
};

static void add_path(struct search *search, uint32_t address)
{
    for (uint32_t index = 0; index < search->count; index++)
        if (search->starts[index] == address)
            return;
    if (search->count < SEARCHED_PATHS)
        search->starts[search->count++] = address;
}

static bool path_reads_link(struct search *search, uint32_t address)
{
    const struct tk_text *text = address % 4 ? nullptr : tk_text_at(address);
    for (; text && text->end - address >= 4 && search->left > 0; address += 4, search->left--) {
        if (!may_name_link(*(const uint32_t *)tk_pointer(address)))
            continue;
        struct tk_instruction instruction;
        tk_fetch(address, &instruction);
        if (tk_reads_link_as_data(&instruction))
            return true;
        uint32_t target = address + instruction.immediate;
        if (instruction.operation == TK_B || tk_jumps_to_constant(address, &instruction, &target))
            add_path(search, target);
        /* A pop of LR is an epilogue, which gives the return address back: a tail call may follow. */
        bool pops = instruction.operation == TK_LDM && instruction.rn == TK_SP;
        if ((instruction.writes & tk_bit(TK_LR) && !pops) ||
            (instruction.condition == TK_ALWAYS && instruction.writes & tk_bit(TK_PC)))
            break;
    }
    return false;
}

bool tk_reads_return_address(uint32_t address)
{
    struct search search;
    search.starts[0] = address;
    search.count = 1;
    search.left = SEARCHED_INSTRUCTIONS;
    for (uint32_t index = 0; index < search.count; index++)
        if (path_reads_link(&search, search.starts[index]))
            return true;
    return false;
}
