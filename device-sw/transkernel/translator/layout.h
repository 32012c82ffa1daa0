/* A block from the inside, for the engine's own files. block.h is the part that the baseline sees. */
#ifndef TK_LAYOUT_H
#define TK_LAYOUT_H

#include "block.h"
#include "cache.h"
#include "engine.h"
#include "region.h"

enum { TK_COUNTER_BYTES = 16, TK_COUNTER_DATA = 6, TK_MOST_FIXUPS = 512 };

struct tk_block {
    struct tk_code code;
    struct tk_region region;
    uint16_t *labels[TK_WIDEST_WINDOW]; /* the host's code for each label so far */

    /* References to labels that are still to come: branches, and the entries of a tbh's `table`. */
    struct tk_fixup {
        uint16_t *place;
        const uint16_t *table;
        uint32_t target;
    } fixups[TK_MOST_FIXUPS];
    uint32_t fixup_count;

    uint32_t fitted; /* how far into the window the instructions had room */

    /* It goes into the statistics if the block fits. */
    struct tk_tally {
        uint32_t guest_bytes, stub_bytes, counter_bytes;
        uint32_t rules[TK_RULE_ROWS];
    } tally;

    /* A listing. Data inside an instruction's code splits it into several lines, of which the first names it. */
    struct tk_line *lines;
    uint32_t capacity, line_count, first_line;
    const uint16_t *noted;
};

/* block.c */

/* Makes this place the translation of `address`, which is a label of the region. */
void tk_emit_label(struct tk_block *block, uint32_t address);

/* Starts a straight-line stretch of `count` instructions, before which the guest's state is exact. */
void tk_emit_stretch(struct tk_block *block, uint32_t address, uint32_t count);

/* The counter that starts a stretch when the embedder counts. The address that it passes to its gate is that of its
 * data, TK_COUNTER_DATA bytes in: the count in 16 bits, then the address in 32. */
void tk_emit_counter(struct tk_code *code, uint32_t address, uint32_t count);

/* As tk_emit_goto, with any kind of branch. */
void tk_emit_branch(struct tk_block *block, enum tk_branch kind, enum tk_condition condition, uint32_t target);

/* As tk_emit_unsupported, if the host's flags meet `condition`. */
void tk_emit_unsupported_if(struct tk_block *block, enum tk_condition condition, uint32_t address);

/* Makes this place the return address that stands for `address`. At least 4 bytes of code must follow. */
void tk_emit_return_point(struct tk_block *block, uint32_t address);

/* False if `target` is not a label that is still to come. */
bool tk_refer_forward(struct tk_block *block, uint16_t *place, const uint16_t *table, uint32_t target);
void tk_resolve(struct tk_block *block);

/* The last `bytes` that were emitted are data. */
void tk_note_data(struct tk_block *block, uint32_t bytes);

/* As tk_note, for an instruction with a jump table, or with 0 `guest_bytes` for code that belongs to none. */
void tk_note_bytes(struct tk_block *block, uint32_t address, uint32_t guest_bytes, uint32_t rule);

/* passthrough.c: the whole region, for TK_REGISTERS and TK_FULL. False if it marked an instruction as refused. */
bool tk_emit_region(struct tk_block *block);

/* With nothing dead. */
struct tk_rule tk_rule_for(struct tk_block *block, uint32_t address, const struct tk_instruction *instruction);

/* branches.c: a supported instruction that writes the PC, with its note. False if it has no rule. */
bool tk_emit_transfer(struct tk_block *block, uint32_t address, const struct tk_instruction *instruction);

/* indirect.c: these have no condition. `rule` is the instruction's, for a target that is in no register yet. */
void tk_emit_host_call(struct tk_block *block, uint8_t target);
bool tk_emit_computed_jump(struct tk_block *block, struct tk_rule *rule);

#endif
