/* Liveness, in one backward pass. It sees no further than the block, so at each way out the whole state is live. */
#include "ir.h"

/* An operation whose carry nothing reads becomes the plain one, where there is one. */
static void drop_carry(struct tk_ir_node *node)
{
    if (node->kind == TK_IR_SHIFT_CARRY) {
        node->kind = TK_IR_SHIFT;
        node->in[2] = TK_NO_VALUE;
    } else if (node->kind == TK_IR_CARRY && !node->in[2]) {
        node->kind = TK_IR_BINARY;
    }
}

void tk_ir_prune(struct tk_ir *ir)
{
    uint32_t overwritten = 0;
    for (tk_value at = ir->count - 1; at > 0; at--) {
        struct tk_ir_node *node = &ir->nodes[at];
        bool needed = node->last_use || node->kind >= TK_IR_SET;
        if (node->kind >= TK_IR_SKIP) {
            overwritten = 0;
        } else if (node->kind == TK_IR_SET) {
            needed = !(overwritten & 1U << node->detail);
            overwritten |= 1U << node->detail;
        } else if (node->kind == TK_IR_CARRY || node->kind == TK_IR_SHIFT_CARRY) {
            if (node[1].last_use)
                needed = true;
            else
                drop_carry(node);
        }
        if (!needed) {
            node->kind = TK_IR_NOTHING;
            continue;
        }
        for (unsigned n = 0; n < TK_IR_INPUTS; n++)
            if (node->in[n] && !ir->nodes[node->in[n]].last_use)
                ir->nodes[node->in[n]].last_use = at;
    }
}
