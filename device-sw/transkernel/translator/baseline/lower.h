/* The front end of TK_BASELINE: from A32 to the intermediate form. */
#ifndef TK_BASELINE_LOWER_H
#define TK_BASELINE_LOWER_H

#include "ir.h"

struct tk_lowering {
    struct tk_ir *ir;
    const struct tk_instruction *instruction;
    uint32_t address;
    tk_value target; /* what the instruction writes to the PC */
};

/* Any register, the PC too. */
tk_value tk_lower_read(struct tk_lowering *lowering, uint8_t number);
void tk_lower_write(struct tk_lowering *lowering, uint8_t number, tk_value value);

/* The second operand or the offset. The shifter's carry goes to C if `sets_carry`. */
tk_value tk_lower_operand(struct tk_lowering *lowering, bool sets_carry);

/* These take no notice of the instruction's condition. */
void tk_lower_data(struct tk_lowering *lowering);
void tk_lower_memory(struct tk_lowering *lowering);
void tk_lower_multiple(struct tk_lowering *lowering);

/* Makes a TK_IR_SKIP or TK_IR_GOTO depend on the guest's `condition`, which is not TK_ALWAYS, and adds it. */
void tk_lower_branch(struct tk_ir *ir, struct tk_ir_node branch, enum tk_condition condition);

/* The TK_FLAG_* of NZCV and Q, to and from a value laid out as the APSR. */
tk_value tk_lower_pack_flags(struct tk_ir *ir, uint8_t flags);
void tk_lower_unpack_flags(struct tk_ir *ir, uint8_t flags, tk_value status);

#endif
