/* The encodings of A32, for decode.c alone. */
#ifndef TK_DECODE_TABLE_H
#define TK_DECODE_TABLE_H

#include "decode.h"

struct tk_encoding {
    uint32_t mask, value;
    /* What bits 19-16, 15-12, 11-8 and 3-0 hold:
     *   d h n m s a   rd, rd2, rn, rm, rs, ra, for which the PC is UNPREDICTABLE
     *   D N M         rd, rn, rm, which may be the PC
     *   x y           ra and rn, which are absent if 15
     *   0 1           all bits should be 0, or 1
     *   -             something else */
    char fields[5];
    enum tk_operation operation;
    enum tk_operand operand;
    enum tk_unsupported unsupported;
};

/* Every word has one. */
const struct tk_encoding *tk_find_encoding(uint32_t word);

#endif
