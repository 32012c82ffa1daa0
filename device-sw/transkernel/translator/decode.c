#include "decode.h"

#include "decode_operands.h"
#include "decode_table.h"

static enum tk_group group_of(enum tk_operation operation)
{
    static const enum tk_operation last[] = {
        [TK_GROUP_DATA] = TK_MOVT,    [TK_GROUP_MULTIPLY] = TK_UDIV, [TK_GROUP_MEDIA] = TK_USAD8,
        [TK_GROUP_MEMORY] = TK_STORE, [TK_GROUP_MULTIPLE] = TK_STM,  [TK_GROUP_EXCLUSIVE] = TK_SWP,
        [TK_GROUP_BRANCH] = TK_BLX,   [TK_GROUP_HINT] = TK_ISB,      [TK_GROUP_STATUS] = TK_MSR,
        [TK_GROUP_OTHER] = TK_OTHER,
    };
    unsigned group = 0;
    while (operation > last[group])
        group++;
    return (enum tk_group)group;
}

/* False if the value makes the instruction UNPREDICTABLE. */
static bool take_field(struct tk_instruction *in, char field, uint8_t value)
{
    switch (field) {
    case '-':
        return true;
    case '0':
        return value == 0;
    case '1':
        return value == 15;
    case 'x':
        in->ra = value == 15 ? TK_NO_REGISTER : value;
        return true;
    case 'y':
        in->rn = value == 15 ? TK_NO_REGISTER : value;
        return true;
    case 'd':
    case 'D':
        in->rd = value;
        break;
    case 'n':
    case 'N':
        in->rn = value;
        break;
    case 'm':
    case 'M':
        in->rm = value;
        break;
    case 'h':
        in->rd2 = value;
        break;
    case 's':
        in->rs = value;
        break;
    default:
        in->ra = value;
    }
    return value != TK_PC || field < 'a';
}

static void start(struct tk_instruction *in, uint32_t word, enum tk_operation operation)
{
    *in = (struct tk_instruction){
        .word = word,
        .operation = operation,
        .group = group_of(operation),
        .condition = word >> 28 == 15 ? TK_ALWAYS : (enum tk_condition)(word >> 28),
        .rd = TK_NO_REGISTER,
        .rd2 = TK_NO_REGISTER,
        .rn = TK_NO_REGISTER,
        .rm = TK_NO_REGISTER,
        .rs = TK_NO_REGISTER,
        .ra = TK_NO_REGISTER,
    };
}

static enum tk_unsupported decode_as(const struct tk_encoding *row, uint32_t word, struct tk_instruction *in)
{
    static const uint8_t positions[] = {16, 12, 8, 0};
    start(in, word, row->operation);
    in->operand = row->operand;
    for (unsigned n = 0; n < sizeof positions; n++)
        if (!take_field(in, row->fields[n], word >> positions[n] & 15))
            return TK_UNSUPPORTED_UNPREDICTABLE;
    return tk_decode_operands(in);
}

static void note_registers(struct tk_instruction *in)
{
    uint16_t data = tk_bit(in->rd) | tk_bit(in->rd2);
    in->reads |= tk_bit(in->rn) | tk_bit(in->rm) | tk_bit(in->ra);
    if (in->operation == TK_STORE || in->operation == TK_STREX) {
        in->reads |= data;
        in->writes |= tk_bit(in->rs);
    } else {
        in->reads |= tk_bit(in->rs);
        in->writes |= data;
    }
    if (in->writeback)
        in->writes |= tk_bit(in->rn);
}

void tk_decode(uint32_t word, struct tk_instruction *instruction)
{
    const struct tk_encoding *row = tk_find_encoding(word);
    enum tk_unsupported why = row->unsupported ? row->unsupported : decode_as(row, word, instruction);
    if (!why) {
        note_registers(instruction);
        instruction->flags_read |= tk_condition_flags(instruction->condition);
        return;
    }
    start(instruction, word, row->operation == TK_SVC ? TK_SVC : TK_OTHER);
    if (row->operation == TK_SVC)
        instruction->immediate = word & 0xffffff;
    instruction->unsupported = why;
    instruction->reads = UINT16_MAX;
    instruction->flags_read = TK_FLAGS_ALL;
}

uint8_t tk_condition_flags(enum tk_condition condition)
{
    static const uint8_t of_pair[] = {
        TK_FLAG_Z, TK_FLAG_C, TK_FLAG_N, TK_FLAG_V,
        TK_FLAG_C | TK_FLAG_Z, TK_FLAG_N | TK_FLAG_V, TK_FLAGS_NZ | TK_FLAG_V, 0,
    };
    return of_pair[condition >> 1];
}
