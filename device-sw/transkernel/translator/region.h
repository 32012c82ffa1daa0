/* The guest instructions that make a block: those that its entry reaches by direct branches and jump tables, within a
 * window that starts there. That is mostly one function, less its literal pools. */
#ifndef TK_REGION_H
#define TK_REGION_H

#include "decode.h"

enum { TK_WIDEST_WINDOW = 1024, TK_LOOK_BACK = 16 }; /* instructions */

enum : uint8_t {
    TK_MARK_REACHED = 1,
    TK_MARK_LABEL = 2,   /* something branches here */
    TK_MARK_FOREIGN = 4, /* it is cold, or another block has it */
    TK_MARK_REFUSED = 8, /* it has no rule after all */
};

struct tk_region {
    uint32_t start, count;
    uint32_t extent; /* no mark is at or past this index */
    bool alone; /* take no notice of other blocks */
    uint8_t marks[TK_WIDEST_WINDOW];
};

/* Makes it a window with no marks. */
void tk_region_open(struct tk_region *region, uint32_t start, uint32_t count);

/* Outside the window it does nothing. */
void tk_region_mark(struct tk_region *region, uint32_t address, uint8_t marks);

/* The marks of an address, which are 0 outside the window. */
uint8_t tk_region_marks(const struct tk_region *region, uint32_t address);

/* As tk_fetch, but a refused instruction is unsupported. */
void tk_region_fetch(const struct tk_region *region, uint32_t address, struct tk_instruction *instruction);

/* Steps to the instruction before, if that is the only way here, and is no call and has a translation. */
bool tk_region_step_back(const struct tk_region *region, uint32_t *address, struct tk_instruction *instruction);

/* Sets all marks anew, but for TK_MARK_REFUSED. */
void tk_region_discover(struct tk_region *region);

/* Whether the next instruction can follow this one: at once, after a call, or once the embedder has served it. */
bool tk_goes_on(const struct tk_instruction *instruction);

/* Whether a bl leaves the guest's address in LR, and not the host's. */
bool tk_calls_as_guest(uint32_t address, const struct tk_instruction *instruction);

/* tables.c */

struct tk_table {
    uint32_t address, count;
    uint32_t origin; /* what entries are relative to */
    uint8_t index;   /* the register, which is under `count` whenever the branch is taken */
    uint8_t guard;   /* a register that must be seen at run time to hold `address`, or TK_NO_REGISTER */
    bool of_branches; /* it has no entries: its words are the targets themselves */
};

/* Whether the instruction at `address` branches through a constant table, by an index that is bounded on the only
 * way there. More labels can only make it false, or add a guard. */
bool tk_table_find(const struct tk_region *region, uint32_t address, const struct tk_instruction *instruction,
                   struct tk_table *table);

uint32_t tk_table_target(const struct tk_table *table, uint32_t entry);

#endif
