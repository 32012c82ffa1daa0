/* The intermediate form of TK_BASELINE: operations on 32-bit values, which know nothing of the guest's flags,
 * shifted operands or addressing modes.
 *
 * Each value is made once, and is named by the position of the node that makes it. Building folds constants and
 * propagates copies. No value is used past a label. */
#ifndef TK_BASELINE_IR_H
#define TK_BASELINE_IR_H

#include "state.h"

typedef uint16_t tk_value;

enum : tk_value { TK_NO_VALUE = 0 };
enum { TK_IR_INPUTS = 4, TK_IR_NODES = 384, TK_IR_NODES_OF_INSTRUCTION = 96 };

/* a, b and c are the inputs. */
enum tk_ir_kind : uint8_t {
    TK_IR_NOTHING,
    TK_IR_CONSTANT, /* `number` */
    TK_IR_GET,      /* word `detail` of the state */
    TK_IR_BINARY,   /* a `detail` b: TK_AND, TK_EOR, TK_ORR, TK_BIC, TK_ADD, TK_SUB, TK_RSB; or TK_MVN of b alone */
    TK_IR_SHIFT,    /* a, shifted as `detail` says by the low byte of b */
    TK_IR_CARRY,    /* a `detail` b, and the carry out as a second result: TK_ADD, TK_SUB; TK_ADC, TK_SBC with c */
    TK_IR_SHIFT_CARRY, /* TK_IR_SHIFT, and as a second result the last bit shifted out, or c if there is none */
    TK_IR_SECOND,      /* the second result of the node before */
    TK_IR_READ_STATUS, /* the host's APSR */

    /* These have effects, so they stay even if nothing uses them. */
    TK_IR_SET,          /* word `detail` of the state = a */
    TK_IR_LOAD,         /* from address a; `detail` is an enum tk_access */
    TK_IR_STORE,        /* b to address a */
    TK_IR_WRITE_STATUS, /* the host's APSR = a, for the rule that follows */
    TK_IR_RULE,         /* instruction `number` of the block. Inputs and results are its registers, lowest first */
    TK_IR_NOTE,         /* the end of instruction `number` */

    /* At these, the state is whole in memory. */
    TK_IR_SKIP,  /* to the next label, if comparing a with 0 meets condition `detail` */
    TK_IR_LABEL,
    TK_IR_GOTO,  /* to the guest's address `number`; if there is an a, on a condition as for TK_IR_SKIP */
    TK_IR_JUMP,  /* to the guest's address a */
};

struct tk_ir_node {
    uint32_t number;
    tk_value in[TK_IR_INPUTS];
    tk_value last_use; /* after tk_ir_prune; 0 if there is none */
    enum tk_ir_kind kind;
    uint8_t detail;
};

/* Room for TK_IR_NODES_OF_INSTRUCTION is the caller's to check, before each guest instruction. */
struct tk_ir {
    struct tk_ir_node nodes[TK_IR_NODES];
    tk_value count, since_label;
    tk_value known[TK_GUEST_WORDS]; /* what each word of the state holds */
};

void tk_ir_start(struct tk_ir *ir);

/* Adds a node as it is. */
tk_value tk_ir_add(struct tk_ir *ir, struct tk_ir_node node);

tk_value tk_ir_constant(struct tk_ir *ir, uint32_t number);
tk_value tk_ir_get(struct tk_ir *ir, uint8_t word);
void tk_ir_set(struct tk_ir *ir, uint8_t word, tk_value value);
tk_value tk_ir_binary(struct tk_ir *ir, enum tk_operation operation, tk_value a, tk_value b);
tk_value tk_ir_with_constant(struct tk_ir *ir, enum tk_operation operation, tk_value a, uint32_t b);
tk_value tk_ir_shift(struct tk_ir *ir, enum tk_shift shift, tk_value a, uint32_t amount); /* 0 to 31 */
void tk_ir_label(struct tk_ir *ir);

struct tk_ir_pair {
    tk_value result, carry;
};

struct tk_ir_pair tk_ir_carry(struct tk_ir *ir, enum tk_operation operation, tk_value a, tk_value b, tk_value carry);

/* Drops each store to the state that a later one hides and each node that nothing uses, and fills in `last_use`. */
void tk_ir_prune(struct tk_ir *ir);

#endif
