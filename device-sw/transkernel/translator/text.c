/* Questions about the guest's code. */
#include "block.h"
#include "engine.h"

enum { PROLOGUE = 24 }; /* instructions */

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

bool tk_is_return(const struct tk_instruction *instruction)
{
    switch (instruction->operation) {
    case TK_BX:
        return instruction->rm == TK_LR;
    case TK_MOV:
        return instruction->rd == TK_PC && instruction->operand == TK_OPERAND_REGISTER && instruction->rm == TK_LR &&
               instruction->amount == 0;
    case TK_LOAD:
        return instruction->rd == TK_PC && instruction->rn == TK_SP;
    case TK_LDM:
        return instruction->list & tk_bit(TK_PC);
    default:
        return false;
    }
}

static bool saves_on_stack(const struct tk_instruction *instruction)
{
    return (instruction->operation == TK_STM || instruction->operation == TK_STORE) && instruction->rn == TK_SP;
}

bool tk_reads_return_address(uint32_t address)
{
    for (int left = PROLOGUE; left > 0 && address % 4 == 0 && tk_text_at(address); left--) {
        struct tk_instruction instruction;
        tk_fetch(address, &instruction);
        bool always = instruction.condition == TK_ALWAYS;
        if (instruction.unsupported == TK_UNSUPPORTED_UNDEFINED)
            return false;
        if (!instruction.unsupported && instruction.reads & tk_bit(TK_LR) && !saves_on_stack(&instruction) &&
            !tk_is_return(&instruction))
            return true;
        if (always && instruction.operation == TK_B)
            address += instruction.immediate;
        else if (instruction.writes & tk_bit(TK_LR) || (always && instruction.writes & tk_bit(TK_PC)))
            return false;
        else
            address += 4;
    }
    return false;
}
