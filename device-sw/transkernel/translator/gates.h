/* The ways into and out of translated code. They keep all registers and flags, and are the engine's only assembly. */
#ifndef TK_GATES_H
#define TK_GATES_H

#include <transkernel.h>

/* Translated code pushes a word, and then branches to a gate. */
enum tk_gate : uint32_t {
    TK_GATE_CHAIN,       /* LR is pushed, and a stub calls it */
    TK_GATE_UNSUPPORTED, /* likewise */
    TK_GATE_COUNT,       /* LR is pushed, and a counter calls it; it comes back unless the fuel is spent */
    TK_GATE_JUMP,        /* a guest address is pushed; it goes there if tk_cache_lookup knows the way */
    TK_GATE_FAULT,       /* not a gate: tk_fault sent the guest out, from the address of a bad access */
};
enum { TK_GATES = TK_GATE_FAULT };

/* The assembly knows this layout. */
extern struct tk_passage {
    int32_t fuel;       /* less 1, so that its sign tells */
    uint32_t stretches; /* that counters let through */
    enum tk_gate gate;  /* by which the guest left */
    uint32_t argument;  /* where the gate would have returned to, or the guest address of a jump */
    struct tk_context *registers;
} tk_passage;

/* Runs `host` with r[0] to r[14] and the NZCVQ of `tk_passage.registers`, and puts them back when it leaves by a gate.
 * The rest of `apsr` is then 0. */
void tk_enter(uint32_t host);

uint32_t tk_gate_address(enum tk_gate gate);

#endif
