/* Decodes one A32 instruction of ARMv7-A. A pure function of the word: no state, any context. */
#ifndef TK_DECODE_H
#define TK_DECODE_H

#include <stdint.h>

enum : uint8_t { TK_SP = 13, TK_LR = 14, TK_PC = 15, TK_NO_REGISTER = 16 };

/* Numbered as in both instruction sets: `condition ^ 1` is the opposite. */
enum tk_condition : uint8_t {
    TK_EQ, TK_NE, TK_CS, TK_CC, TK_MI, TK_PL, TK_VS, TK_VC, TK_HI, TK_LS, TK_GE, TK_LT, TK_GT, TK_LE, TK_ALWAYS,
};

enum : uint8_t {
    TK_FLAG_V = 1, TK_FLAG_C = 2, TK_FLAG_Z = 4, TK_FLAG_N = 8, TK_FLAG_Q = 16, TK_FLAG_GE = 32,
    TK_FLAGS_NZ = 12, TK_FLAGS_NZC = 14, TK_FLAGS_NZCV = 15, TK_FLAGS_ALL = 63,
};

/* The first four are numbered as in both instruction sets. */
enum tk_shift : uint8_t { TK_LSL, TK_LSR, TK_ASR, TK_ROR, TK_RRX };

/* The second operand of data processing and msr, or the offset of a load, store or preload. */
enum tk_operand : uint8_t {
    TK_OPERAND_NONE,
    TK_OPERAND_IMMEDIATE,      /* `immediate` */
    TK_OPERAND_REGISTER,       /* rm, `shift`ed by `amount`: lsl 0-31, lsr and asr 1-32, ror 1-31, rrx 1 */
    TK_OPERAND_REGISTER_SHIFT, /* rm, `shift`ed by the low byte of rs */
};

/* Who has the rules for an operation. */
enum tk_group : uint8_t {
    TK_GROUP_DATA,      /* and ... mvn, movw, movt */
    TK_GROUP_MULTIPLY,  /* mul ... udiv */
    TK_GROUP_MEDIA,     /* clz ... usad8 */
    TK_GROUP_MEMORY,    /* load, store */
    TK_GROUP_MULTIPLE,  /* ldm, stm */
    TK_GROUP_EXCLUSIVE, /* ldrex, strex, clrex, swp */
    TK_GROUP_BRANCH,    /* b, bl, bx, blx */
    TK_GROUP_HINT,      /* nop ... isb */
    TK_GROUP_STATUS,    /* mrs, msr of APSR */
    TK_GROUP_OTHER,     /* svc ...: never supported */
};

enum tk_operation : uint8_t {
    /* rd = rn OP operand. Numbered as A32's opcodes. Comparisons have no rd, mov and mvn no rn. Shifts are movs. */
    TK_AND, TK_EOR, TK_SUB, TK_RSB, TK_ADD, TK_ADC, TK_SBC, TK_RSC,
    TK_TST, TK_TEQ, TK_CMP, TK_CMN, TK_ORR, TK_MOV, TK_BIC, TK_MVN,
    TK_MOVW, TK_MOVT, /* rd, and 16 bits of `immediate` */

    /* rd = rn * rm, with ra added if there is one. Long results have their low half in rd and the high in rd2. */
    TK_MUL, TK_MLA, TK_MLS, TK_UMULL, TK_UMLAL, TK_SMULL, TK_SMLAL, TK_UMAAL,
    TK_SMLA_XY,  /* smul<x><y>, smla<x><y>: `n_top`, `m_top` */
    TK_SMLAW,    /* smulw<y>, smlaw<y>: `m_top` */
    TK_SMLAL_XY, /* smlal<x><y>: `n_top`, `m_top` */
    TK_SMLAD, TK_SMLSD, TK_SMLALD, TK_SMLSLD, /* also smuad and smusd: `exchange` */
    TK_SMMLA, TK_SMMLS,                       /* also smmul: `round` */
    TK_SDIV, TK_UDIV,

    TK_CLZ, TK_RBIT, TK_REV, TK_REV16, TK_REVSH, /* rd, rm */
    TK_SBFX, TK_UBFX, TK_BFI,                    /* rd, rn (none in bfc): `width` bits from bit `amount` */
    TK_EXTEND,                                   /* [su]xt[a][bh]: rd = [rn +] `size` bytes of rm ror `amount` */
    TK_EXTEND16,                                 /* [su]xt[a]b16, likewise. Both have `is_signed`. */
    TK_SATURATE,                                 /* [su]sat: rd = rm `shift`ed by `amount`, in `width` bits */
    TK_SATURATE16,                               /* [su]sat16: rd, rm, `width`. Both have `is_signed`. */
    TK_PKH,                                      /* rd, rn, rm `shift`ed by `amount`: lsl is pkhbt, asr is pkhtb */
    TK_QADD, TK_QSUB, TK_QDADD, TK_QDSUB,        /* rd = rm OP rn */
    TK_PARALLEL,                                 /* rd, rn, rm; bits 22-20 and 7-5 of the word say which */
    TK_SEL, TK_USAD8,                            /* rd, rn, rm; ra in usada8 */

    /* `size` (1, 2, 4, 8) bytes of rd (and rd2 if 8) at rn with an offset: `is_signed`, `add`, `before`, `writeback`.
     * Without `before` there is always `writeback`. ldrt and its kin are `unprivileged`. */
    TK_LOAD, TK_STORE,

    /* `list` at rn: `add` (increment), `before`, `writeback`. */
    TK_LDM, TK_STM,

    /* `size` bytes of rd (and rd2 if 8) at rn. strex puts its status in rs. swp loads rd and stores rm. */
    TK_LDREX, TK_STREX, TK_CLREX, TK_SWP,

    TK_B, TK_BL,   /* to the instruction's own address + `immediate`, modulo 2^32: the 8 of the PC is included */
    TK_BX, TK_BLX, /* to rm */

    TK_NOP, /* also csdb, dbg and the hints that ARMv7 leaves unallocated */
    TK_YIELD, TK_WFE, TK_WFI, TK_SEV,
    TK_PRELOAD,             /* pld, pldw, pli: rn with an offset, `add` */
    TK_DSB, TK_DMB, TK_ISB, /* the option is `immediate` */

    TK_MRS, /* rd = APSR */
    TK_MSR, /* the operand goes to `flags_written`: NZCV and Q, GE, or all of them */

    TK_SVC,   /* `immediate` */
    TK_OTHER, /* nothing but `word`, `condition` and `unsupported` is known */
};

/* Why an instruction has no translation. */
enum tk_unsupported : uint8_t {
    TK_SUPPORTED,
    TK_UNSUPPORTED_COPROCESSOR,   /* mcr, mrc, mcrr, mrrc, cdp, ldc, stc, but not of p10 and p11 */
    TK_UNSUPPORTED_SIMD,          /* VFP and Advanced SIMD */
    TK_UNSUPPORTED_SYSTEM,        /* svc, smc, hvc, bkpt, bxj, cps, setend, srs, exception returns, ldm ^, PSRs */
    TK_UNSUPPORTED_THUMB,         /* blx to a label */
    TK_UNSUPPORTED_UNDEFINED,     /* udf too */
    TK_UNSUPPORTED_UNPREDICTABLE, /* by its registers, or by a bit that should be 0 or 1 */
    TK_UNSUPPORTED_KINDS,
};

/* Registers that the operation lacks are TK_NO_REGISTER, and other fields that it lacks are 0. */
struct tk_instruction {
    uint32_t word;
    uint32_t immediate; /* an offset is its magnitude: see `add` */
    uint16_t list;

    /* Bit n is register n, the PC included. What is written is written only if `condition` holds: a conditional
     * instruction kills nothing. A register that keeps some of its value (movt, bfi) is also read. A branch writes the
     * PC, and a call LR too; neither reads the PC. An unsupported instruction reads everything and writes nothing. */
    uint16_t reads, writes;
    /* TK_FLAG_*. `flags_read` includes the condition's. A flag that may keep its value (C after a shift by a
     * register, Q) is in both; one that surely does (C after an unrotated constant) is in neither. */
    uint8_t flags_read, flags_written;

    enum tk_operation operation;
    enum tk_group group;
    enum tk_unsupported unsupported;
    enum tk_condition condition;
    enum tk_operand operand;
    enum tk_shift shift;
    uint8_t amount; /* for an immediate of data processing, its rotation: unless 0, the carry out is its bit 31 */
    uint8_t rd, rd2, rn, rm, rs, ra;
    uint8_t size, width;

    bool sets_flags; /* the S bit */
    bool is_signed, add, before, writeback, unprivileged;
    bool n_top, m_top, exchange, round;
};

void tk_decode(uint32_t word, struct tk_instruction *instruction);

/* The TK_FLAG_* that a condition tests. */
uint8_t tk_condition_flags(enum tk_condition condition);

/* As in `reads` and `writes`; 0 for TK_NO_REGISTER. */
static inline uint16_t tk_bit(uint8_t number)
{
    return (uint16_t)(1U << number);
}

#endif
