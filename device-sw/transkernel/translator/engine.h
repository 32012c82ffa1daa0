/* What the engine's files share. */
#ifndef TK_ENGINE_H
#define TK_ENGINE_H

#include "rules/rules.h"

#include <transkernel.h>

static_assert((int)TK_RULE_REGISTER < TK_RULE_ROWS);

enum { TK_LONGEST_STRETCH = 64 };

extern struct tk_engine {
    struct tk_config config; /* with `longest_stretch` in range */
    struct tk_statistics statistics;
    struct tk_rule_state rule_state;
    struct tk_context *contexts;
} tk_engine;

static inline uint32_t tk_address(const volatile void *pointer)
{
    return (uint32_t)(uintptr_t)pointer;
}

static inline void *tk_pointer(uint32_t address)
{
    return (void *)(uintptr_t)address;
}

/* text.c: the guest's code. */

/* The range that holds the word at `address`, or null. */
const struct tk_text *tk_text_at(uint32_t address);

bool tk_is_constant(uint32_t address, uint32_t bytes);
bool tk_is_cold(uint32_t address);
void tk_fetch(uint32_t address, struct tk_instruction *instruction);

/* Whether the instruction at `address` loads from constant text, by the PC. If so, `literal` is where from. */
bool tk_constant_literal(uint32_t address, const struct tk_instruction *instruction, uint32_t *literal);

/* `ldr pc, =target`, as in a linker's veneers. */
bool tk_jumps_to_constant(uint32_t address, const struct tk_instruction *instruction, uint32_t *target);

/* Whether `address` is in the text, right after a write of the PC, as a guest's return address is. */
bool tk_follows_branch(uint32_t address);

/* A mov of a register, with no shift. */
bool tk_is_plain_move(const struct tk_instruction *instruction);

/* Whether an instruction that writes the PC takes it from where return addresses are kept. */
bool tk_is_return(const struct tk_instruction *instruction);

/* Whether it reads LR, other than to return or to save it on the stack. */
bool tk_reads_link_as_data(const struct tk_instruction *instruction);

/* Whether the function at `address` uses LR as data, as setjmp does, on some path before it overwrites LR. The search
 * is bounded, and does not follow the return address through the stack. */
bool tk_reads_return_address(uint32_t address);

/* translate.c */

/* Translates the block at `address`, which is aligned, in a text range and not cold, and returns its host code. It may
 * flush the cache, so all contexts must be up to date. Null if pinned return addresses leave no room. */
uint16_t *tk_translate(uint32_t address);

#endif
