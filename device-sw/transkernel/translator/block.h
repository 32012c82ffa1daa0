/* A block under translation, and the ways out of it. This is also the seam for TK_BASELINE.
 *
 * Everything that is emitted here keeps all host registers and flags, uses the host's stack, and must stand outside
 * IT blocks. When the cache is full, emitting does nothing, and the engine flushes and translates the block again.
 */
#ifndef TK_BLOCK_H
#define TK_BLOCK_H

#include "decode.h"
#include "thumb.h"

#include <transkernel.h>

struct tk_block;

/* Where the block's host code goes. */
struct tk_code *tk_block_code(struct tk_block *block);

/* Reads a word of constant text. False if `address` is in none. */
bool tk_constant_word(uint32_t address, uint32_t *word);

/* Says that what was emitted since the last note is the instruction at `address`, for listings and statistics. */
void tk_note(struct tk_block *block, uint32_t address, uint32_t rule);

/* Goes to the guest's `target` if the host's flags meet `condition`. It is one instruction once it is chained. */
void tk_emit_goto(struct tk_block *block, uint32_t condition, uint32_t target);

/* Goes to the guest address in host register `target` (r0 to r12, or lr), as bx does. */
void tk_emit_jump(struct tk_block *block, uint32_t target);

/* Leaves with TK_EXIT_UNSUPPORTED at `address`, the last of its stretch, unless the engine finds that its condition
 * fails. */
void tk_emit_unsupported(struct tk_block *block, uint32_t address);

/* What translator/baseline/ defines.
 *
 * Its code runs on a stack of TK_BASELINE_STACK bytes that is the engine's, with SP 8-aligned, and may call C. Host
 * register TK_BASELINE_STATE holds what tk_baseline_load returned, and must be kept. The others are free, and hold
 * nothing from one block to the next. */
enum { TK_BASELINE_STATE = 6, TK_BASELINE_STACK = 1024 };

/* At the start of tk_run: takes r[0] to r[14] and apsr from the context, and returns where it keeps them. */
void *tk_baseline_load(struct tk_context *context);

/* Puts them back: at the end of tk_run, and whenever the engine needs them. The state stays valid. */
void tk_baseline_store(struct tk_context *context);

/* Lowers `count` supported instructions, from `address` on, with a tk_note after each. Only the last may write the PC:
 * for the case that it does, emit tk_emit_goto or tk_emit_jump. Where the code runs off its end, the state must be in
 * memory, and the engine goes on to the next instruction. The engine has emitted the counter. */
void tk_baseline_lower(struct tk_block *block, uint32_t address, const struct tk_instruction *instructions,
                       uint32_t count);

#endif
