/* Runs A32 code on a Cortex-M3, by translating it to Thumb-2 as it is reached. DESIGN.md explains how.
 *
 * The embedder calls tk_start once, fills a context with the guest's registers, and calls tk_run until an exit tells
 * it to stop. Guest addresses are the M3's own. There is one translator in a program, and it is not reentrant.
 *
 * Call everything from privileged Thread mode, on the main stack. Translated code runs on the process stack, so
 * interrupts may stay on. The vectors of HardFault, MemManage, BusFault and UsageFault must lead to
 * tk_fault_handler, and the MPU should forbid executing guest memory, so that a return to Thumb code is caught.
 * Unaligned accesses must not trap (CCR.UNALIGN_TRP).
 *
 * All structures hold 32-bit words only, but for the statistics, which are 64-bit words.
 */
#ifndef TRANSKERNEL_H
#define TRANSKERNEL_H

#include <stddef.h>
#include <stdint.h>

enum {
    TK_BELOW_STACK = 256,         /* bytes under the guest's SP that are not the guest's; SP is word-aligned */
    TK_SMALLEST_MEMORY = 8 << 10, /* of tk_config.memory */
    TK_LARGEST_MEMORY = 1 << 20,
    TK_RULE_ROWS = 8, /* room for enum tk_rule_class of translator/rules/rules.h */
};

enum tk_mode : uint32_t {
    TK_BASELINE,  /* the guest's registers and flags are in memory */
    TK_REGISTERS, /* they are the host's; returns and indirect branches are looked up by a helper */
    TK_FULL,      /* and calls and returns are the host's, with inline lookups and jump tables */
};

/* Why tk_run returned. In each case but the last, r[15] is the next instruction, which has not been executed. */
enum tk_exit : uint32_t {
    TK_EXIT_FUEL,        /* the context's fuel is spent */
    TK_EXIT_COLD,        /* r[15] is a cold address */
    TK_EXIT_UNSUPPORTED, /* svc, coprocessor, system, undefined or UNPREDICTABLE; its condition holds */
    TK_EXIT_THUMB,       /* r[15] is not word-aligned: the target of a branch, with bit 0 as it was */
    TK_EXIT_OUTSIDE,     /* r[15] is in no text range */
    TK_EXIT_NO_ROOM,     /* pinned return addresses fill the cache */
    TK_EXIT_FAULT,       /* an access faulted, near r[15]. The state is not exact, and the guest cannot go on */
    TK_EXITS,
};

/* Why translated code called on the engine, which then went on by itself. */
enum tk_service : uint32_t {
    TK_SERVICE_CHAIN,  /* a direct branch was taken for the first time */
    TK_SERVICE_LOOKUP, /* an indirect branch or a return had a target that no lookup knew */
    TK_SERVICE_RETURN, /* a return to a guest address faulted */
    TK_SERVICES,
};

struct tk_range {
    uint32_t start, end; /* `end` is the first address past it */
};

struct tk_text {
    uint32_t start, end;
    uint32_t constant; /* nothing here changes, so literals and jump tables may be read when translating */
};

/* One thread of the guest. Zero it, then set what you need. Between runs, all of the public part may be changed. */
struct tk_context {
    uint32_t r[16];
    uint32_t apsr;           /* NZCVQ in bits 31 to 27, and GE in bits 19 to 16 */
    uint32_t stack_end;      /* the stack is the words from r[13] up to here */
    uint32_t stack_start;    /* under this, r[13] is in a root, as a coroutine's is; then all of the stack is in use */
    int32_t fuel;            /* guest instructions; see tk_config.counting */
    struct tk_context *next; /* the list of tk_attach */
    struct {
        uint32_t guest, host, seal;
    } resume; /* private */
};

/* Its arrays must outlive the translator. After changing their contents or the guest's code, call tk_flush. */
struct tk_config {
    enum tk_mode mode;
    void *memory; /* for the code cache and its tables: writable, executable, 8-aligned, none of the guest's, and at
                   * addresses that are unlikely as data: see tk_fall_back */
    uint32_t memory_size;
    const struct tk_text *text; /* where the guest's code is */
    uint32_t text_count;
    const uint32_t *cold; /* addresses at which to stop: cold paths, emulated services, the guest's last return */
    uint32_t cold_count;
    const struct tk_range *roots; /* memory besides the stacks where the guest may keep return addresses */
    uint32_t root_count;
    /* Nonzero: count guest instructions, and burn fuel. A straight-line stretch starts only while the context's fuel
     * is above 0, and takes all its instructions from it at once, so the fuel may end up to 63 below 0. */
    uint32_t counting;
    uint32_t longest_stretch; /* in guest instructions, for finer exits; 0 means the most, which is 64 */
    /* The number of instructions that the M3 has executed, modulo 2^32, or null. Each call must itself take the same
     * number, and readings must be under 2^32 apart, which fuel can ensure. Interrupts that it counts are charged to
     * whatever they interrupt. */
    uint32_t (*clock)(void);
};

/* Totals since tk_start. */
struct tk_statistics {
    uint64_t guest_instructions; /* executed, those whose condition failed too; needs `counting` */
    /* Executed for the guest: translated code, lookups, helpers, exits and fault handlers. Translation, counters,
     * exits for fuel and readings of the clock are left out. Needs `clock`. */
    uint64_t host_instructions;
    uint64_t translation_instructions; /* executed to translate, chain and flush; needs `clock` */
    uint64_t stretches;                /* executed; needs `counting` */
    uint64_t blocks;                   /* translated */
    uint64_t guest_bytes;              /* of the instructions and jump tables that were translated */
    uint64_t code_bytes;               /* that they became, with stubs and literals, and without counters */
    uint64_t cache_bytes;              /* of `memory` in use now, with counters and tables */
    uint64_t flushes;
    uint64_t pins; /* return addresses that flushes kept */
    uint64_t fallbacks;
    uint64_t rewritten;              /* return addresses that fallbacks rewrote */
    uint64_t rules[TK_RULE_ROWS]; /* instructions translated, by class */
    uint64_t exits[TK_EXITS];
    uint64_t services[TK_SERVICES];
};

/* Starts afresh, with no contexts. Returns null, or what is wrong with `config`. */
[[nodiscard]] const char *tk_start(const struct tk_config *config);

/* Flushes and fallbacks look at attached contexts only. tk_run attaches its own; attaching twice does nothing. */
void tk_attach(struct tk_context *context);
void tk_detach(struct tk_context *context);

/* Runs the guest from r[15]. On return the context is exact, but that in TK_FULL registers and stack may hold return
 * addresses in the code cache. To serve an instruction, change the context, add 4 to r[15] and run again; to serve a
 * call of a cold address, copy r[14] to r[15]. What the embedder serves is not counted as a guest instruction. */
enum tk_exit tk_run(struct tk_context *context);

/* Rewrites the return addresses in the registers and stacks of all contexts, and in the roots, so that an A32
 * processor can go on from each context. So can tk_run. Data that equals a return address is rewritten too. */
void tk_fall_back(void);

/* The guest's address for a return address in the code cache; any other value as it is. */
uint32_t tk_guest_address(uint32_t value);

/* Empties the code cache. It changes no guest state: return addresses that are still held stay valid. */
void tk_flush(void);

/* Up to date whenever tk_run is not running. */
const struct tk_statistics *tk_statistics(void);

/* One piece of a block, in the order of the host's code. */
struct tk_line {
    uint32_t guest, guest_bytes; /* 4, more for a jump table, or 0 for code that belongs to no instruction */
    uint32_t host, host_bytes;
    uint32_t data_bytes; /* how many of the host's bytes, at their end, are not instructions */
    uint32_t rule;       /* enum tk_rule_class, or TK_RULE_ROWS if unsupported or no instruction */
};

/* Translates the block at `address` anew, without running it, and taking in no instruction at or past `end`. Fills up
 * to `capacity` lines, and returns how many the block has, or 0 if there is no code at `address`. The host's code stays
 * in place until the next call of tk_list or tk_run. */
uint32_t tk_list(uint32_t address, uint32_t end, struct tk_line *lines, uint32_t capacity);

/* For the vector table. A fault that is not the guest's goes on to tk_foreign_fault, which the embedder defines, with
 * LR and both stacks as the processor left them. */
void tk_fault_handler(void);
void tk_foreign_fault(void);

/* What tk_fault_handler does for a fault on the process stack, for an embedder with a handler of its own, or an
 * emulator. `frame` is what the processor stacked: r0 to r3, r12, lr, pc and xpsr. If it returns true, it has changed
 * pc and xpsr there: return from the exception. */
bool tk_fault(uint32_t frame[8]);

#endif
