/* After chapter A5 of the ARMv7-A Architecture Reference Manual. The first row that matches counts, and the last of
 * each table matches all. Common rows come early. */
#include "decode_table.h"

#define ROW(mask, value, fields, operation) WITH(mask, value, fields, operation, NONE)
#define WITH(mask, value, fields, operation, operand) \
    {mask, value, fields, TK_##operation, TK_OPERAND_##operand, TK_SUPPORTED}
#define REFUSE(mask, value, why) {mask, value, "----", TK_OTHER, TK_OPERAND_NONE, TK_UNSUPPORTED_##why}

/* In rows of data processing, AND stands for the opcode that the word has. */
static const struct tk_encoding data_registers[] = {
    WITH(0x01a00010, 0x01a00000, "0D-M", AND, REGISTER), /* mov, mvn */
    WITH(0x01900010, 0x01100000, "N0-M", AND, REGISTER), /* comparisons */
    WITH(0x00000010, 0x00000000, "ND-M", AND, REGISTER),
    WITH(0x01a00000, 0x01a00000, "0dsm", AND, REGISTER_SHIFT),
    WITH(0x01900000, 0x01100000, "n0sm", AND, REGISTER_SHIFT),
    WITH(0x00000000, 0x00000000, "ndsm", AND, REGISTER_SHIFT),
};

static const struct tk_encoding miscellaneous[] = {
    ROW(0x006000f0, 0x00200010, "111M", BX),
    ROW(0x006000f0, 0x00200030, "111m", BLX),
    ROW(0x006000f0, 0x00600010, "1d1m", CLZ),
    ROW(0x006002f0, 0x00000000, "1d00", MRS),
    WITH(0x006302f0, 0x00200000, "-10m", MSR, REGISTER),
    REFUSE(0x000000f0, 0x00000000, SYSTEM), /* CPSR, SPSR, banked registers */
    ROW(0x00600090, 0x00000080, "damn", SMLA_XY),
    ROW(0x006000b0, 0x00200080, "damn", SMLAW),
    ROW(0x006000b0, 0x002000a0, "d0mn", SMLAW),
    ROW(0x00600090, 0x00400080, "hdmn", SMLAL_XY),
    ROW(0x00600090, 0x00600080, "d0mn", SMLA_XY),
    ROW(0x006000f0, 0x00000050, "nd0m", QADD),
    ROW(0x006000f0, 0x00200050, "nd0m", QSUB),
    ROW(0x006000f0, 0x00400050, "nd0m", QDADD),
    ROW(0x006000f0, 0x00600050, "nd0m", QDSUB),
    REFUSE(0x006000f0, 0x00200020, SYSTEM), /* bxj */
    REFUSE(0x006000f0, 0x00600060, SYSTEM), /* eret */
    REFUSE(0x006000f0, 0x00000070, UNDEFINED),
    REFUSE(0x000000f0, 0x00000070, SYSTEM), /* bkpt, hvc, smc */
    REFUSE(0x00000000, 0x00000000, UNDEFINED),
};

static const struct tk_encoding multiplies_and_extra_transfers[] = {
    ROW(0x01e00060, 0x00000000, "d0mn", MUL),
    ROW(0x01e00060, 0x00200000, "damn", MLA),
    ROW(0x01f00060, 0x00400000, "hdmn", UMAAL),
    ROW(0x01f00060, 0x00600000, "damn", MLS),
    ROW(0x01e00060, 0x00800000, "hdmn", UMULL),
    ROW(0x01e00060, 0x00a00000, "hdmn", UMLAL),
    ROW(0x01e00060, 0x00c00000, "hdmn", SMULL),
    ROW(0x01e00060, 0x00e00000, "hdmn", SMLAL),
    ROW(0x01900060, 0x01900000, "nd11", LDREX),
    ROW(0x01900060, 0x01800000, "ns1d", STREX),
    ROW(0x01b00060, 0x01000000, "nd0m", SWP),
    REFUSE(0x00000060, 0x00000000, UNDEFINED),
    WITH(0x00500020, 0x00400020, "Nd--", STORE, IMMEDIATE), /* strh, strd */
    WITH(0x00500020, 0x00000020, "Nd0m", STORE, REGISTER),
    WITH(0x00400000, 0x00400000, "Nd--", LOAD, IMMEDIATE), /* ldrh, ldrsb, ldrsh, ldrd */
    WITH(0x00000000, 0x00000000, "Nd0m", LOAD, REGISTER),
};

static const struct tk_encoding data_immediates[] = {
    WITH(0x01a00000, 0x01a00000, "0D--", AND, IMMEDIATE),
    WITH(0x01900000, 0x01100000, "N0--", AND, IMMEDIATE),
    ROW(0x01f00000, 0x01000000, "-d--", MOVW),
    ROW(0x01f00000, 0x01400000, "-d--", MOVT),
    ROW(0x01ff0000, 0x01200000, "-10-", NOP), /* and the other hints */
    WITH(0x01f30000, 0x01200000, "-1--", MSR, IMMEDIATE),
    REFUSE(0x01b00000, 0x01200000, SYSTEM),
    WITH(0x00000000, 0x00000000, "ND--", AND, IMMEDIATE),
};

static const struct tk_encoding transfers[] = {
    WITH(0x02500000, 0x00100000, "ND--", LOAD, IMMEDIATE),
    WITH(0x02500000, 0x00000000, "ND--", STORE, IMMEDIATE),
    WITH(0x02100000, 0x00100000, "Nd--", LOAD, IMMEDIATE), /* bytes */
    WITH(0x02100000, 0x00000000, "Nd--", STORE, IMMEDIATE),
    WITH(0x00500000, 0x00100000, "ND-m", LOAD, REGISTER),
    WITH(0x00500000, 0x00000000, "ND-m", STORE, REGISTER),
    WITH(0x00100000, 0x00100000, "Nd-m", LOAD, REGISTER), /* bytes */
    WITH(0x00000000, 0x00000000, "Nd-m", STORE, REGISTER),
};

static const struct tk_encoding media[] = {
    ROW(0x01a000e0, 0x00a00060, "yd-m", EXTEND),
    ROW(0x01e00060, 0x01e00040, "-d-n", UBFX),
    ROW(0x01e00060, 0x01a00040, "-d-n", SBFX),
    ROW(0x01e00060, 0x01c00000, "-d-y", BFI),
    ROW(0x01f000e0, 0x00b00020, "1d1m", REV),
    ROW(0x01f000e0, 0x00b000a0, "1d1m", REV16),
    ROW(0x01f000e0, 0x00f00020, "1d1m", RBIT),
    ROW(0x01f000e0, 0x00f000a0, "1d1m", REVSH),
    ROW(0x01f000e0, 0x01100000, "d1mn", SDIV),
    ROW(0x01f000e0, 0x01300000, "d1mn", UDIV),
    ROW(0x01b000e0, 0x00800060, "yd-m", EXTEND16),
    ROW(0x01f00020, 0x00800000, "nd-m", PKH),
    ROW(0x01f000e0, 0x008000a0, "nd1m", SEL),
    ROW(0x01a00020, 0x00a00000, "-d-m", SATURATE),
    ROW(0x01b000e0, 0x00a00020, "-d1m", SATURATE16),
    ROW(0x01f000c0, 0x01000000, "dxmn", SMLAD),
    ROW(0x01f000c0, 0x01000040, "dxmn", SMLSD),
    ROW(0x01f000c0, 0x01400000, "hdmn", SMLALD),
    ROW(0x01f000c0, 0x01400040, "hdmn", SMLSLD),
    ROW(0x01f000c0, 0x01500000, "dxmn", SMMLA),
    ROW(0x01f000c0, 0x015000c0, "damn", SMMLS),
    ROW(0x01f000e0, 0x01800000, "dxmn", USAD8),
    REFUSE(0x01b00000, 0x00000000, UNDEFINED), /* the gaps in parallel arithmetic */
    REFUSE(0x018000e0, 0x000000a0, UNDEFINED),
    REFUSE(0x018000e0, 0x000000c0, UNDEFINED),
    ROW(0x01800000, 0x00000000, "nd1m", PARALLEL),
    REFUSE(0x00000000, 0x00000000, UNDEFINED),
};

static const struct tk_encoding branches_multiples_and_coprocessors[] = {
    ROW(0x07000000, 0x02000000, "----", B),
    ROW(0x07000000, 0x03000000, "----", BL),
    ROW(0x06500000, 0x00100000, "n---", LDM),
    ROW(0x06500000, 0x00000000, "n---", STM),
    REFUSE(0x06000000, 0x00000000, SYSTEM), /* user registers, or a return from an exception */
    {0x07000000, 0x07000000, "----", TK_SVC, TK_OPERAND_NONE, TK_UNSUPPORTED_SYSTEM},
    REFUSE(0x07e00000, 0x04000000, UNDEFINED),
    REFUSE(0x00000e00, 0x00000a00, SIMD),
    REFUSE(0x00000000, 0x00000000, COPROCESSOR),
};

static const struct tk_encoding unconditional[] = {
    ROW(0x0ff000f0, 0x05700050, "110-", DMB),
    ROW(0x0ff000f0, 0x05700040, "110-", DSB),
    ROW(0x0ff000f0, 0x05700060, "110-", ISB),
    ROW(0x0ff000f0, 0x05700010, "1101", CLREX),
    WITH(0x0e700000, 0x04500000, "N1--", PRELOAD, IMMEDIATE), /* pld, pli */
    WITH(0x0f700000, 0x05100000, "n1--", PRELOAD, IMMEDIATE), /* pldw */
    WITH(0x0e700010, 0x06500000, "N1-m", PRELOAD, REGISTER),
    WITH(0x0f700010, 0x07100000, "n1-m", PRELOAD, REGISTER),
    ROW(0x0f700000, 0x04100000, "----", NOP), /* unallocated memory hints */
    ROW(0x0f700010, 0x06100000, "----", NOP),
    REFUSE(0x0e300000, 0x04300000, UNPREDICTABLE),
    REFUSE(0x0e300010, 0x06300000, UNPREDICTABLE),
    REFUSE(0x0ff10020, 0x01000000, SYSTEM), /* cps */
    REFUSE(0x0ff100f0, 0x01010000, SYSTEM), /* setend */
    REFUSE(0x0e500000, 0x08400000, SYSTEM), /* srs */
    REFUSE(0x0e500000, 0x08100000, SYSTEM), /* rfe */
    REFUSE(0x0e000000, 0x02000000, SIMD),
    REFUSE(0x0f100000, 0x04000000, SIMD),
    REFUSE(0x0e000000, 0x0a000000, THUMB),
    REFUSE(0x0f000000, 0x0f000000, UNDEFINED),
    REFUSE(0x0fe00000, 0x0c000000, UNDEFINED),
    REFUSE(0x0c000e00, 0x0c000a00, UNDEFINED),
    REFUSE(0x0c000000, 0x0c000000, COPROCESSOR),
    REFUSE(0x00000000, 0x00000000, UNDEFINED),
};

static const struct tk_encoding *table_of(uint32_t word)
{
    if (word >> 28 == 15)
        return unconditional;
    switch (word >> 25 & 7) {
    case 0:
        if ((word & 0x90) == 0x90)
            return multiplies_and_extra_transfers;
        return (word & 0x01900000) == 0x01000000 ? miscellaneous : data_registers;
    case 1:
        return data_immediates;
    case 2:
        return transfers;
    case 3:
        return word & 0x10 ? media : transfers;
    default:
        return branches_multiples_and_coprocessors;
    }
}

const struct tk_encoding *tk_find_encoding(uint32_t word)
{
    const struct tk_encoding *row = table_of(word);
    while ((word & row->mask) != row->value)
        row++;
    return row;
}
