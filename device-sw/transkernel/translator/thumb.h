/* Encodes Thumb-2 for a Cortex-M3, in 16 bits where that will do. Each call emits one instruction, after an IT if
 * one is due, unless it says otherwise. Operands that have no encoding, or an UNPREDICTABLE one, emit nothing and set
 * `refused`. Nothing is written at or past `end`: `full` is set instead. Both stay set, so look once, at the end.
 * Code runs where it is written. The caller gives the barriers that new code needs. */
#ifndef TK_THUMB_H
#define TK_THUMB_H

#include "decode.h"

/* Start with {.at, .end, .condition = TK_ALWAYS}. To take back what was emitted, keep a copy and tk_thumb_rewind. */
struct tk_code {
    uint16_t *at, *end;
    uint32_t count;    /* instructions emitted, ITs too */
    uint32_t it_count; /* the ITs among them */

    /* What follows runs under this. Neighbours with the same or the opposite condition share an IT block, in which
     * each tests the flags as they are at its own turn. */
    enum tk_condition condition;
    uint8_t free_flags; /* TK_FLAG_* that an instruction may spoil, to be 16 bits long */
    bool full, refused;

    uint16_t *it;    /* the IT that the next instruction may join */
    uint8_t it_used; /* how many it has */
};

void tk_thumb_rewind(struct tk_code *code, const struct tk_code *earlier);

/* Ends any IT block, as a place that is branched to needs, and returns that place. */
uint16_t *tk_thumb_label(struct tk_code *code);

/* Instructions that have no function here, under `condition` and unchecked. The first halfword is the high one. */
void tk_thumb_16(struct tk_code *code, uint32_t encoding);
void tk_thumb_32(struct tk_code *code, uint32_t encoding);

/* Data, which is not counted and ends any IT block. Aligning is to 4 bytes, with a nop that is not counted either. */
void tk_thumb_halfword(struct tk_code *code, uint32_t value);
void tk_thumb_word(struct tk_code *code, uint32_t value);
void tk_thumb_align(struct tk_code *code);

/* Data processing: TK_AND to TK_MVN but not TK_RSC, and TK_ORN. A register that the operation lacks is ignored.
 * SP may be rn of add, sub, cmp and cmn, then also rd of add and sub, and either register of a plain mov. */
#define TK_ORN TK_MOVW /* which is no operation of these functions, so its number is free */

/* Whether `value` is one of Thumb's modified immediates; and if so whether its carry out is its bit 31, and not C. */
bool tk_thumb_is_immediate(uint32_t value);
bool tk_thumb_immediate_carries(uint32_t value);

/* Takes a modified immediate; without `set`, also 12 bits for add and sub, and 16 for mov. */
void tk_thumb_immediate(struct tk_code *code, enum tk_operation operation, bool set, uint8_t rd, uint8_t rn,
                        uint32_t value);
void tk_thumb_shifted(struct tk_code *code, enum tk_operation operation, bool set, uint8_t rd, uint8_t rn, uint8_t rm,
                      enum tk_shift shift, uint8_t amount);
void tk_thumb_register(struct tk_code *code, enum tk_operation operation, bool set, uint8_t rd, uint8_t rn, uint8_t rm);
void tk_thumb_shift_by(struct tk_code *code, enum tk_shift shift, bool set, uint8_t rd, uint8_t rm, uint8_t rs);
void tk_thumb_move(struct tk_code *code, uint8_t rd, uint8_t rm); /* changes no flag; nothing if they are the same */
void tk_thumb_movw(struct tk_code *code, uint8_t rd, uint32_t value); /* always 32 bits long, as is movt */
void tk_thumb_movt(struct tk_code *code, uint8_t rd, uint32_t value);
void tk_thumb_constant(struct tk_code *code, uint8_t rd, uint32_t value); /* one instruction or two */

/* TK_SBFX, TK_UBFX, TK_BFI (bfc if rn is TK_NO_REGISTER). */
void tk_thumb_field(struct tk_code *code, enum tk_operation operation, uint8_t rd, uint8_t rn, uint8_t lowest,
                    uint8_t width);
void tk_thumb_extend(struct tk_code *code, bool is_signed, uint8_t size, uint8_t rd, uint8_t rm, uint8_t rotation);
void tk_thumb_unary(struct tk_code *code, enum tk_operation operation, uint8_t rd, uint8_t rm); /* TK_CLZ-TK_REVSH */
void tk_thumb_saturate(struct tk_code *code, bool is_signed, uint8_t rd, uint8_t width, uint8_t rm, enum tk_shift shift,
                       uint8_t amount); /* lsl 0-31, asr 1-31 */

/* TK_MUL, TK_SDIV, TK_UDIV (`other` is ignored); TK_MLA, TK_MLS (it is ra); TK_UMULL to TK_SMLAL (the high half). */
void tk_thumb_multiply(struct tk_code *code, enum tk_operation operation, uint8_t rd, uint8_t other, uint8_t rn,
                       uint8_t rm);

void tk_thumb_read_flags(struct tk_code *code, uint8_t rd);  /* mrs: NZCVQ, and zeros */
void tk_thumb_write_flags(struct tk_code *code, uint8_t rn); /* msr: NZCVQ */

/* Numbered by bits 24-20 of the 32-bit encodings. A word may be SP, and a loaded word the PC. */
enum tk_access : uint8_t {
    TK_STRB = 0, TK_LDRB = 1, TK_STRH = 2, TK_LDRH = 3, TK_STR = 4, TK_LDR = 5, TK_LDRSB = 17, TK_LDRSH = 19,
};
enum tk_indexing : uint8_t { TK_OFFSET, TK_PRE_INDEX, TK_POST_INDEX };

enum tk_access tk_thumb_access_of(bool load, uint8_t size, bool is_signed);

/* `offset` is -255 to 4095, or to 255 with writeback. */
void tk_thumb_access(struct tk_code *code, enum tk_access access, uint8_t rt, uint8_t rn, int32_t offset,
                     enum tk_indexing indexing);
void tk_thumb_access_register(struct tk_code *code, enum tk_access access, uint8_t rt, uint8_t rn, uint8_t rm,
                              uint8_t left); /* 0-3 */
void tk_thumb_literal(struct tk_code *code, uint8_t rt, const void *word); /* within 4 KB; always 32 bits long */

/* ldrd and strd. `offset` is a multiple of 4, within 1020. */
void tk_thumb_pair(struct tk_code *code, bool load, uint8_t rt, uint8_t rt2, uint8_t rn, int32_t offset,
                   enum tk_indexing indexing);

/* Increment after, or else decrement before. A list of one register becomes ldr or str, and an empty one nothing. */
void tk_thumb_multiple(struct tk_code *code, bool load, bool increment, uint8_t rn, uint16_t list, bool writeback);
void tk_thumb_push(struct tk_code *code, uint16_t list);
void tk_thumb_pop(struct tk_code *code, uint16_t list);

void tk_thumb_load_exclusive(struct tk_code *code, uint8_t size, uint8_t rt, uint8_t rn);
void tk_thumb_store_exclusive(struct tk_code *code, uint8_t size, uint8_t status, uint8_t rt, uint8_t rn);

/* TK_CLREX, TK_NOP to TK_SEV, TK_DSB to TK_ISB. */
void tk_thumb_hint(struct tk_code *code, enum tk_operation operation);

/* Whatever writes the PC ends its IT block. A target's bit 0 is ignored. */
enum tk_branch : uint8_t {
    TK_BRANCH_SHORT, /* 16 bits: 2 KB, or 256 bytes under a condition */
    TK_BRANCH_LONG,  /* 32 bits: 16 MB, or 1 MB under a condition */
    TK_BRANCH_LINK,  /* bl, 16 MB; under a condition it has an IT */
};

/* These return the branch, to be given to tk_thumb_retarget, or nullptr if it was not emitted. They take no notice of
 * `code->condition`. A target of nullptr is for one that is not yet known. */
uint16_t *tk_thumb_branch(struct tk_code *code, enum tk_branch kind, enum tk_condition condition, const void *target);
uint16_t *tk_thumb_branch_to(struct tk_code *code, enum tk_condition condition, const void *target); /* the shortest */
uint16_t *tk_thumb_branch_if_zero(struct tk_code *code, bool zero, uint8_t rn); /* cbz, cbnz: r0-r7, 2-128 bytes on */

/* Aims any of those branches elsewhere. False, with nothing changed, if it can't reach. */
bool tk_thumb_retarget(uint16_t *branch, const void *target);

/* Aims one at a label here. It may be nullptr. */
void tk_thumb_land(struct tk_code *code, uint16_t *branch);

void tk_thumb_bx(struct tk_code *code, uint8_t rm);
void tk_thumb_blx(struct tk_code *code, uint8_t rm);
void tk_thumb_tbh(struct tk_code *code, uint8_t rm); /* the table follows */

#endif
