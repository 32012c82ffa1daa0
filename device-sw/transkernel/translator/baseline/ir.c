#include "ir.h"

static void forget(struct tk_ir *ir)
{
    ir->since_label = ir->count;
    for (unsigned word = 0; word < TK_GUEST_WORDS; word++)
        ir->known[word] = TK_NO_VALUE;
}

void tk_ir_start(struct tk_ir *ir)
{
    ir->count = 0;
    tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_NOTHING}); /* so that no value is TK_NO_VALUE */
    forget(ir);
}

tk_value tk_ir_add(struct tk_ir *ir, struct tk_ir_node node)
{
    ir->nodes[ir->count] = node;
    return ir->count++;
}

void tk_ir_label(struct tk_ir *ir)
{
    tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_LABEL});
    forget(ir);
}

static bool is_constant(const struct tk_ir *ir, tk_value value)
{
    return ir->nodes[value].kind == TK_IR_CONSTANT;
}

static bool equals(const struct tk_ir *ir, tk_value value, uint32_t number)
{
    return is_constant(ir, value) && ir->nodes[value].number == number;
}

tk_value tk_ir_constant(struct tk_ir *ir, uint32_t number)
{
    for (tk_value value = ir->since_label; value < ir->count; value++)
        if (equals(ir, value, number))
            return value;
    return tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_CONSTANT, .number = number});
}

tk_value tk_ir_get(struct tk_ir *ir, uint8_t word)
{
    if (!ir->known[word])
        ir->known[word] = tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_GET, .detail = word});
    return ir->known[word];
}

void tk_ir_set(struct tk_ir *ir, uint8_t word, tk_value value)
{
    if (ir->known[word] != value)
        tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_SET, .detail = word, .in = {value}});
    ir->known[word] = value;
}

static uint32_t compute(enum tk_operation operation, uint32_t a, uint32_t b)
{
    switch (operation) {
    case TK_AND:
        return a & b;
    case TK_EOR:
        return a ^ b;
    case TK_ORR:
        return a | b;
    case TK_BIC:
        return a & ~b;
    case TK_ADD:
        return a + b;
    case TK_SUB:
        return a - b;
    default:
        return ~b;
    }
}

tk_value tk_ir_binary(struct tk_ir *ir, enum tk_operation operation, tk_value a, tk_value b)
{
    if (is_constant(ir, b) && (!a || is_constant(ir, a)))
        return tk_ir_constant(ir, compute(operation, ir->nodes[a].number, ir->nodes[b].number));
    if (is_constant(ir, a) && operation != TK_BIC) { /* Only b can be an immediate. */
        tk_value constant = a;
        a = b;
        b = constant;
        operation = operation == TK_SUB ? TK_RSB : operation;
    }
    if (a == b && operation != TK_ADD)
        return operation == TK_AND || operation == TK_ORR ? a : tk_ir_constant(ir, 0);
    if (equals(ir, b, 0) && operation != TK_RSB)
        return operation == TK_AND ? b : a;
    if (equals(ir, a, 0))
        return a;
    return tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_BINARY, .detail = operation, .in = {a, b}});
}

tk_value tk_ir_with_constant(struct tk_ir *ir, enum tk_operation operation, tk_value a, uint32_t b)
{
    return tk_ir_binary(ir, operation, a, tk_ir_constant(ir, b));
}

tk_value tk_ir_shift(struct tk_ir *ir, enum tk_shift shift, tk_value a, uint32_t amount)
{
    if (!amount)
        return a;
    if (!is_constant(ir, a)) {
        tk_value b = tk_ir_constant(ir, amount);
        return tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_SHIFT, .detail = shift, .in = {a, b}});
    }
    uint32_t number = ir->nodes[a].number;
    const uint32_t entering[] = {[TK_LSR] = 0, [TK_ASR] = -(number >> 31), [TK_ROR] = number};
    return tk_ir_constant(ir, shift == TK_LSL ? number << amount : number >> amount | entering[shift] << (32 - amount));
}

struct tk_ir_pair tk_ir_carry(struct tk_ir *ir, enum tk_operation operation, tk_value a, tk_value b, tk_value carry)
{
    if (!carry && (equals(ir, b, 0) || (is_constant(ir, a) && is_constant(ir, b)))) {
        uint32_t left = ir->nodes[a].number;
        uint32_t right = ir->nodes[b].number;
        bool carries = operation == TK_SUB ? left >= right : left + right < right;
        return (struct tk_ir_pair){tk_ir_binary(ir, operation, a, b), tk_ir_constant(ir, carries)};
    }
    tk_value result = tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_CARRY, .detail = operation, .in = {a, b, carry}});
    return (struct tk_ir_pair){result, tk_ir_add(ir, (struct tk_ir_node){.kind = TK_IR_SECOND})};
}
