/* The back end of TK_BASELINE: from the intermediate form to Thumb-2. */
#ifndef TK_BASELINE_EMIT_H
#define TK_BASELINE_EMIT_H

#include "../block.h"
#include "ir.h"

/* `ir` is pruned. Its nodes number the `instructions`, of which the first is at `address`. */
void tk_ir_emit(const struct tk_ir *ir, struct tk_block *block, uint32_t address,
                const struct tk_instruction *instructions);

#endif
