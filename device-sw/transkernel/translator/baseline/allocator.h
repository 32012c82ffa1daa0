/* Gives host registers to values, in one forward pass. A value is loaded when it is first needed, and stays in its
 * register to its last use unless registers run out. Nothing here changes the host's flags but as
 * `code->free_flags` allows. */
#ifndef TK_BASELINE_ALLOCATOR_H
#define TK_BASELINE_ALLOCATOR_H

#include "ir.h"

struct tk_allocator {
    const struct tk_ir *ir;
    struct tk_code *code;
    tk_value now;    /* the node being emitted */
    uint16_t locked; /* the registers that it has been given */
    tk_value in_register[TK_PC], in_word[TK_STATE_WORDS];
};

/* Moves on to a node. */
void tk_allocator_visit(struct tk_allocator *allocator, tk_value node);

/* A register that holds `value`, and must not be written. */
uint8_t tk_allocator_input(struct tk_allocator *allocator, tk_value value);

/* Lets outputs have the registers of the inputs that end here. */
void tk_allocator_release_inputs(struct tk_allocator *allocator);

/* A register in which to make `value`. */
uint8_t tk_allocator_output(struct tk_allocator *allocator, tk_value value);

/* The same, but holding `input` at first. */
uint8_t tk_allocator_in_place(struct tk_allocator *allocator, tk_value value, tk_value input);

/* Stores `value` in a word of the state. */
void tk_allocator_store(struct tk_allocator *allocator, uint8_t word, tk_value value);

/* The registers that hold nothing of use. */
uint16_t tk_allocator_unused(const struct tk_allocator *allocator);

#endif
