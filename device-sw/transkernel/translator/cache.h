/* The code cache: the embedder's memory, and what is known about the code in it.
 *
 *     | veneers | code, around pinned return addresses -> ... <- cells | hash table |
 *
 * A block is a transaction: open, emit and take cells, then commit or simply open again. */
#ifndef TK_CACHE_H
#define TK_CACHE_H

#include "gates.h"
#include "thumb.h"

enum tk_cell_kind : uint16_t {
    TK_CELL_LABEL = 0,     /* the translation of `guest` starts at `host` */
    TK_CELL_TARGET = 1,    /* a label that indirect branches may take without asking the engine */
    TK_CELL_RETURN = 2,    /* the return address `host`, which is odd, stands for `guest` */
    TK_CELL_KEPT = 3,      /* one that the flush in progress pins */
    TK_CELL_STUB = 0xb500, /* push {lr}: the branch at `host` comes here for `guest`; if `host` is odd, it is a pin */
};

struct tk_cell {
    enum tk_cell_kind kind;
    uint16_t call[2]; /* a stub's bl to its gate */
    uint16_t next;    /* in its bucket */
    uint32_t guest, host;
};

/* Inline lookups load the pair at `table` + 4 * (target mod 2^bits), and take the second if the first is the target. */
struct tk_hash {
    uint32_t table;
    uint8_t bits;
};

void tk_cache_start(void);
struct tk_hash tk_cache_hash(void);

/* Where translated code reaches a gate. The gate itself is too far for a branch. */
const void *tk_cache_veneer(enum tk_gate gate);

/* Gives the room up to the next pin. */
struct tk_code tk_cache_open(void);

/* Goes past the next pin, for a block that did not fit before it. False if there is none. */
bool tk_cache_skip(void);

/* Takes back all skips since the last commit or flush. */
void tk_cache_unskip(void);

/* Null, with `code->full` set, if there is no room. */
struct tk_cell *tk_cache_cell(struct tk_code *code, enum tk_cell_kind kind, uint32_t guest, uint32_t host);
struct tk_cell *tk_cache_stub(struct tk_code *code, enum tk_gate gate, uint32_t guest, uint16_t *branch);

void tk_cache_commit(const struct tk_code *code);

/* Aims the branch that leads to a stub at `host`. */
void tk_cache_chain(const struct tk_cell *stub, uint32_t host);

struct tk_cell *tk_cache_label(uint32_t guest);
struct tk_cell *tk_cache_return(uint32_t host);

/* The host's address, with bit 0 set, for an indirect branch, or 0 to ask the engine. It runs on the guest's stack. */
uint32_t tk_cache_lookup(uint32_t target);

/* The guest address of the last label or call before a host address, or 0. It is slow. */
uint32_t tk_cache_near(uint32_t host);

/* If `value` is a return address, the next tk_cache_empty pins it. */
void tk_cache_keep(uint32_t value);
void tk_cache_empty(void);

#endif
