/* Translates one guest instruction, with r0-r14, NZCV and Q passed through.
 *
 * The host's code leaves everything as the guest's would, but for the registers and flags that it is told are dead,
 * the words of `tk_rule_state` and TK_BELOW_STACK bytes under SP. An exception may come at any point of it, provided
 * that the handler runs no translated code. The guest's PC, as an operand or stored, is the guest's address + 8. */
#ifndef TK_RULES_H
#define TK_RULES_H

#include "../thumb.h"

/* The rows of the paper's Table 3.3, and what it has no row for. An IT does not make a rule an amended one. */
enum tk_rule_class : uint8_t {
    TK_RULE_IDENTITY,       /* one host instruction, or none */
    TK_RULE_SIDE_EFFECT,    /* an addressing mode or writeback that the host lacks */
    TK_RULE_CONSTANT,       /* a constant or an offset that the host can't encode, the PC's value among them */
    TK_RULE_SHIFT,          /* a shift that the host lacks there */
    TK_RULE_NO_COUNTERPART, /* the host lacks the operation */
    TK_RULE_REGISTER,       /* SP, or a list of registers, where the host forbids it */
};

/* Words at a fixed address that translated code uses. */
struct tk_rule_state {
    uint32_t status;   /* the running context's CPSR less NZCVQ, which are 0 here: GE is bits 19-16 */
    uint32_t spill[6]; /* holds nothing from one guest instruction to the next */
};

enum : uint8_t { TK_TARGET_STACKED = 17 };

struct tk_rule {
    struct tk_code *code; /* its `condition` is TK_ALWAYS and its `free_flags` 0 afterwards */
    const struct tk_instruction *instruction;
    uint32_t address; /* the guest's */
    struct tk_rule_state *state;

    /* What nothing reads after this instruction, whether or not its condition holds. Zero is always right. */
    uint16_t dead_registers;
    uint8_t dead_flags;

    /* For a load from the PC with a constant offset: the bytes are constant text, and may be read now. */
    bool fold_literal;

    /* Where an instruction that writes the PC (data processing, ldr, ldm; not b or bx) puts that value, once the rest
     * of it is done:
     * - TK_PC: the host jumps to it as bx does, under the instruction's condition. This is a return.
     * - TK_TARGET_STACKED: it is pushed. SP is then 4 under the guest's.
     * - one of r0-r12 and LR, which the instruction does not write.
     * With the last two the condition is not tested: the caller has branched on it. */
    uint8_t target;

    enum tk_rule_class class; /* the result */

    /* The rest is the rules' own. */
    uint16_t taken, spilled, saved;
    uint8_t target_register; /* holds a target that has yet to be pushed or jumped to */
    bool wants_branch;
};

/* For any supported instruction outside TK_GROUP_BRANCH. False, with nothing emitted, if there is no translation or no
 * room: `code->full` tells which. An IT block may be left open for the next instruction to join. */
bool tk_rule_translate(struct tk_rule *rule);

/* Writing a rule.
 *
 * A rule emits as if the instruction had no condition, and may be called several times, so it keeps no state. It
 * runs under ITs or behind a branch, whichever is right and shorter. With `code->free_flags` as it finds them, the
 * encoder spoils only flags that are dead and that the instruction does not read; a rule that keeps a flag of its own
 * from one host instruction to a later one clears them first. */

/* A register that is the rule's to its end, and no operand: a dead one, or else one that is saved around the rule.
 * Up to six; more where SP is no operand. SP is the guest's throughout a rule that has it as an operand. */
uint8_t tk_rule_scratch(struct tk_rule *rule);
uint8_t tk_rule_low_scratch(struct tk_rule *rule); /* r0-r7 */

/* `candidate`, a destination, if it is neither SP, the PC, in `still_read` nor already given out; else a scratch. */
uint8_t tk_rule_scratch_or(struct tk_rule *rule, uint8_t candidate, uint16_t still_read);

/* For a rule that has finished with every operand outside `still_read`: `candidate`, a destination or the scratch that
 * stands for one; else a dead register, which may be such an operand; else a scratch. */
uint8_t tk_rule_temporary(struct tk_rule *rule, uint8_t candidate, uint16_t still_read);

/* Whether tk_rule_temporary would have a register that needs no saving. */
bool tk_rule_has_temporary(const struct tk_rule *rule, uint8_t candidate, uint16_t still_read);

/* The register itself, or for SP and the PC a scratch with the guest's value. */
uint8_t tk_rule_source(struct tk_rule *rule, uint8_t number);

/* The register to compute a result in: itself, or a scratch for SP and the PC. Then tk_rule_result puts it there. */
uint8_t tk_rule_destination(struct tk_rule *rule, uint8_t number);
void tk_rule_result(struct tk_rule *rule, uint8_t number, uint8_t computed_in);

/* Call this first in a rule that has branches or conditions of its own, or that changes a flag before its last host
 * instruction. It is then never under an IT, and may set `code->condition` for a while. */
void tk_rule_without_it(struct tk_rule *rule);

/* Says why the rule takes more than one host instruction. The first reason stands; without one it is
 * TK_RULE_NO_COUNTERPART. */
void tk_rule_amend(struct tk_rule *rule, enum tk_rule_class class);

/* The rules. One that has no translation sets `code->refused`. */
void tk_rule_data(struct tk_rule *rule);
void tk_rule_bits(struct tk_rule *rule); /* TK_SBFX, TK_UBFX, TK_BFI, and TK_EXTEND with no rn */
void tk_rule_media(struct tk_rule *rule); /* the rest of TK_GROUP_MEDIA */
void tk_rule_multiply(struct tk_rule *rule);
void tk_rule_memory(struct tk_rule *rule);
void tk_rule_multiple(struct tk_rule *rule);
void tk_rule_exclusive(struct tk_rule *rule);
void tk_rule_hint(struct tk_rule *rule);
void tk_rule_status(struct tk_rule *rule);

#endif
