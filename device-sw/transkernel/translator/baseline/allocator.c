#include "allocator.h"

#include "../block.h"

enum : uint16_t { USABLE = 0x7fff & ~(1 << TK_BASELINE_STATE) & ~(1 << TK_SP) };

static const struct tk_ir_node *node_of(const struct tk_allocator *allocator, tk_value value)
{
    return &allocator->ir->nodes[value];
}

/* Whether the present node or a later one reads it. */
static bool is_live(const struct tk_allocator *allocator, tk_value value)
{
    return node_of(allocator, value)->last_use >= allocator->now;
}

/* The index of `value` among `places`, or `count`. */
static uint8_t find(const tk_value *places, uint8_t count, tk_value value)
{
    uint8_t index = 0;
    while (index < count && places[index] != value)
        index++;
    return index;
}

static bool can_reload(const struct tk_allocator *allocator, tk_value value)
{
    return node_of(allocator, value)->kind == TK_IR_CONSTANT ||
           find(allocator->in_word, TK_STATE_WORDS, value) < TK_STATE_WORDS;
}

static void access_word(struct tk_allocator *allocator, enum tk_access access, uint8_t host, uint8_t word)
{
    tk_thumb_access(allocator->code, access, host, TK_BASELINE_STATE, 4 * word, TK_OFFSET);
}

static void spill(struct tk_allocator *allocator, uint8_t host)
{
    for (uint8_t word = TK_GUEST_WORDS; word < TK_STATE_WORDS; word++) {
        if (!is_live(allocator, allocator->in_word[word])) {
            allocator->in_word[word] = allocator->in_register[host];
            access_word(allocator, TK_STR, host, word);
            return;
        }
    }
    allocator->code->refused = true;
}

static tk_value next_use(const struct tk_allocator *allocator, tk_value value)
{
    tk_value at = allocator->now;
    while (find(node_of(allocator, at)->in, TK_IR_INPUTS, value) == TK_IR_INPUTS ||
           node_of(allocator, at)->kind == TK_IR_NOTHING)
        at++;
    return at;
}

/* Frees the register whose value is not needed for the longest. */
static uint8_t evict(struct tk_allocator *allocator)
{
    uint8_t victim = 0;
    tk_value furthest = 0;
    for (uint8_t host = 0; host < TK_PC; host++) {
        if (!(USABLE & ~allocator->locked & tk_bit(host)))
            continue;
        tk_value use = next_use(allocator, allocator->in_register[host]);
        if (use > furthest) {
            furthest = use;
            victim = host;
        }
    }
    if (!can_reload(allocator, allocator->in_register[victim]))
        spill(allocator, victim);
    return victim;
}

uint16_t tk_allocator_unused(const struct tk_allocator *allocator)
{
    uint16_t unused = 0;
    for (uint8_t host = 0; host < TK_PC; host++)
        if (!is_live(allocator, allocator->in_register[host]))
            unused |= tk_bit(host);
    return unused & USABLE & ~allocator->locked;
}

void tk_allocator_visit(struct tk_allocator *allocator, tk_value node)
{
    allocator->now = node;
    allocator->locked = 0;
    if (node_of(allocator, node)->kind == TK_IR_GET)
        allocator->in_word[node_of(allocator, node)->detail] = node;
}

uint8_t tk_allocator_output(struct tk_allocator *allocator, tk_value value)
{
    uint16_t unused = tk_allocator_unused(allocator);
    uint8_t host = unused ? (uint8_t)__builtin_ctz(unused) : evict(allocator);
    allocator->in_register[host] = value;
    allocator->locked |= tk_bit(host);
    return host;
}

uint8_t tk_allocator_input(struct tk_allocator *allocator, tk_value value)
{
    uint8_t host = find(allocator->in_register, TK_PC, value);
    if (host < TK_PC) {
        allocator->locked |= tk_bit(host);
        return host;
    }
    host = tk_allocator_output(allocator, value);
    if (node_of(allocator, value)->kind == TK_IR_CONSTANT)
        tk_thumb_constant(allocator->code, host, node_of(allocator, value)->number);
    else
        access_word(allocator, TK_LDR, host, find(allocator->in_word, TK_STATE_WORDS, value));
    return host;
}

void tk_allocator_release_inputs(struct tk_allocator *allocator)
{
    for (uint8_t host = 0; host < TK_PC; host++) {
        if (node_of(allocator, allocator->in_register[host])->last_use == allocator->now) {
            allocator->in_register[host] = TK_NO_VALUE;
            allocator->locked &= (uint16_t)~tk_bit(host);
        }
    }
}

uint8_t tk_allocator_in_place(struct tk_allocator *allocator, tk_value value, tk_value input)
{
    uint8_t from = tk_allocator_input(allocator, input);
    unsigned readers = 0;
    for (unsigned n = 0; n < TK_IR_INPUTS; n++)
        readers += node_of(allocator, allocator->now)->in[n] == input;
    if (readers == 1 && node_of(allocator, input)->last_use == allocator->now) {
        allocator->in_register[from] = value;
        return from;
    }
    uint8_t host = tk_allocator_output(allocator, value);
    tk_thumb_move(allocator->code, host, from);
    return host;
}

void tk_allocator_store(struct tk_allocator *allocator, uint8_t word, tk_value value)
{
    uint8_t host = tk_allocator_input(allocator, value);
    tk_value old = allocator->in_word[word];
    if (old == value)
        return;
    if (node_of(allocator, old)->last_use > allocator->now)
        tk_allocator_input(allocator, old); /* This word may be its only copy. */
    allocator->in_word[word] = value;
    access_word(allocator, TK_STR, host, word);
}
