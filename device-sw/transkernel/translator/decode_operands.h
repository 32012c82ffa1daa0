/* What is particular to each group of operations, for decode.c alone. */
#ifndef TK_DECODE_OPERANDS_H
#define TK_DECODE_OPERANDS_H

#include "decode.h"

/* Completes an instruction that has its word, operation, group, kind of operand and registers. It adds to `reads` and
 * `writes` only what the registers' names do not imply. */
enum tk_unsupported tk_decode_operands(struct tk_instruction *in);

#endif
