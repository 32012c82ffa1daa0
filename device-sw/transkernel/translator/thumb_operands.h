/* What the encoder's files share. */
#ifndef TK_THUMB_OPERANDS_H
#define TK_THUMB_OPERANDS_H

#include "thumb.h"

static inline bool tk_is_low(unsigned number)
{
    return number < 8;
}

/* What nearly every 32-bit encoding asks of a register: neither SP nor the PC. */
static inline bool tk_is_general(unsigned number)
{
    return number < TK_SP || number == TK_LR;
}

static inline uint8_t tk_lowest(uint16_t list)
{
    return (uint8_t)__builtin_ctz(list);
}

static inline int32_t tk_length(uint16_t list)
{
    int32_t length = 0;
    for (unsigned rest = list; rest; rest &= rest - 1)
        length++;
    return length;
}

/* Emits a 32-bit encoding if its operands are `allowed`, and else refuses. */
void tk_thumb_checked(struct tk_code *code, bool allowed, uint32_t encoding);

#endif
