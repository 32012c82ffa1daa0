/* Encodings of data processing, fields and multiplies. */
#include "thumb_operands.h"

enum : uint8_t { NONE = 0xff };

/* Each operation's opcode in the 32-bit encodings, and in the 16-bit ones of two low registers. */
static const struct {
    uint8_t wide, narrow;
} OPCODES[] = {
    [TK_AND] = {0, 0},     [TK_EOR] = {4, 1},    [TK_SUB] = {13, NONE}, [TK_RSB] = {14, NONE},   [TK_ADD] = {8, NONE},
    [TK_ADC] = {10, 5},    [TK_SBC] = {11, 6},   [TK_TST] = {0, 8},     [TK_RSC] = {NONE, NONE}, [TK_TEQ] = {4, NONE},
    [TK_CMP] = {13, 10},   [TK_CMN] = {8, 11},   [TK_ORR] = {2, 12},    [TK_MOV] = {2, NONE},    [TK_BIC] = {1, 14},
    [TK_MVN] = {3, 15},    [TK_ORN] = {3, NONE},
};

static bool compares(enum tk_operation operation)
{
    return operation >= TK_TST && operation <= TK_CMN;
}

static bool moves(enum tk_operation operation)
{
    return operation == TK_MOV || operation == TK_MVN;
}

static bool adds_or_subtracts(enum tk_operation operation)
{
    return operation == TK_ADD || operation == TK_SUB;
}

/* Most 16-bit encodings set `flags` outside an IT block, and none inside one. */
static bool may_be_narrow(const struct tk_code *code, bool set, unsigned flags)
{
    if (code->condition != TK_ALWAYS)
        return !set;
    return set || !(flags & ~(unsigned)code->free_flags);
}

/* Comparisons are written with the PC for rd, and moves with the PC for rn. */
static void emit_wide(struct tk_code *code, uint32_t operand, enum tk_operation operation, bool set, uint32_t rd,
                      uint32_t rn)
{
    bool takes_sp = adds_or_subtracts(operation) || operation == TK_CMP || operation == TK_CMN;
    bool from_sp = takes_sp && rn == TK_SP;
    bool allowed = OPCODES[operation].wide != NONE && (moves(operation) || tk_is_general(rn) || from_sp) &&
                   (compares(operation) || tk_is_general(rd) || (rd == TK_SP && from_sp));
    tk_thumb_checked(code, allowed,
                     operand | (uint32_t)OPCODES[operation].wide << 21 | (uint32_t)(set || compares(operation)) << 20 |
                         (moves(operation) ? TK_PC : rn) << 16 | (compares(operation) ? TK_PC : rd) << 8);
}

/* Into i, imm3 and imm8. */
static uint32_t scatter(uint32_t twelve_bits)
{
    return (twelve_bits & 0x800) << 15 | (twelve_bits & 0x700) << 4 | (twelve_bits & 0xff);
}

/* Into imm3 and imm2. */
static uint32_t scatter_amount(uint32_t amount)
{
    return (amount & 0x1c) << 10 | (amount & 3) << 6;
}

/* Its twelve bits, or -1. */
static int32_t modified_immediate(uint32_t value)
{
    if (value <= 0xff)
        return (int32_t)value;
    uint32_t zeros = (uint32_t)__builtin_clz(value);
    if (!(value << zeros << 8))
        return (int32_t)((zeros + 8) << 7 | (value << zeros >> 24 & 0x7f));
    uint32_t low = value & 0xff;
    uint32_t second = value >> 8 & 0xff;
    if (value == low * 0x00010001)
        return (int32_t)(0x100 | low);
    if (value == second * 0x01000100)
        return (int32_t)(0x200 | second);
    return value == low * 0x01010101 ? (int32_t)(0x300 | low) : -1;
}

bool tk_thumb_is_immediate(uint32_t value)
{
    return modified_immediate(value) >= 0;
}

bool tk_thumb_immediate_carries(uint32_t value)
{
    return modified_immediate(value) >= 0x400;
}

/* These return 0 if there is no 16-bit encoding. */

static uint32_t narrow_sum(const struct tk_code *code, bool subtract, bool set, uint32_t rd, uint32_t rn,
                           uint32_t value)
{
    if (rn == TK_SP && !set && value % 4 == 0) {
        if (rd == TK_SP && value < 512)
            return (subtract ? 0xb080 : 0xb000) | value >> 2;
        if (tk_is_low(rd) && !subtract && value < 1024)
            return 0xa800 | rd << 8 | value >> 2;
    }
    if (!tk_is_low(rd | rn) || !may_be_narrow(code, set, TK_FLAGS_NZCV))
        return 0;
    if (rd == rn && value <= 0xff)
        return (subtract ? 0x3800 : 0x3000) | rd << 8 | value;
    return value < 8 ? (subtract ? 0x1e00 : 0x1c00) | value << 6 | rn << 3 | rd : 0;
}

static uint32_t narrow_immediate(const struct tk_code *code, enum tk_operation operation, bool set, uint32_t rd,
                                 uint32_t rn, uint32_t value)
{
    if (adds_or_subtracts(operation))
        return narrow_sum(code, operation == TK_SUB, set, rd, rn, value);
    if (operation == TK_MOV && tk_is_low(rd) && value <= 0xff && may_be_narrow(code, set, TK_FLAGS_NZ))
        return 0x2000 | rd << 8 | value;
    if (operation == TK_CMP && tk_is_low(rn) && value <= 0xff)
        return 0x2800 | rn << 8 | value;
    if (operation == TK_RSB && tk_is_low(rd | rn) && value == 0 && may_be_narrow(code, set, TK_FLAGS_NZCV))
        return 0x4240 | rn << 3 | rd;
    if (operation == TK_AND && tk_is_low(rd | rn) && value == 0xff && !set)
        return 0xb2c0 | rn << 3 | rd; /* uxtb */
    return 0;
}

/* The encodings that reach r8-r14, for operands that are not shifted. */
static uint32_t narrow_any_register(enum tk_operation operation, bool set, uint32_t rd, uint32_t rn, uint32_t rm)
{
    uint32_t first = operation == TK_CMP ? rn : rd;
    uint32_t second = operation == TK_ADD && rd == rm ? rn : rm;
    if (first >= TK_PC || second >= TK_PC)
        return 0;
    uint32_t registers = (first & 8) << 4 | second << 3 | (first & 7);
    if (operation == TK_CMP)
        return tk_is_low(rn | rm) ? 0 : 0x4500 | registers;
    if (operation == TK_MOV && !set)
        return 0x4600 | registers;
    return operation == TK_ADD && !set && (rd == rn || rd == rm) ? 0x4400 | registers : 0;
}

static uint32_t narrow_low_register(const struct tk_code *code, enum tk_operation operation, bool set, uint32_t rd,
                                    uint32_t rn, uint32_t rm)
{
    uint32_t opcode = OPCODES[operation].narrow;
    if (compares(operation))
        return opcode != NONE && tk_is_low(rn | rm) ? 0x4000 | opcode << 6 | rm << 3 | rn : 0;
    if (moves(operation))
        rn = rd;
    bool arithmetic = operation >= TK_SUB && operation <= TK_RSC;
    if (!tk_is_low(rd | rn | rm) || !may_be_narrow(code, set, arithmetic ? TK_FLAGS_NZCV : TK_FLAGS_NZ))
        return 0;
    if (adds_or_subtracts(operation))
        return (operation == TK_SUB ? 0x1a00 : 0x1800) | rm << 6 | rn << 3 | rd;
    if (operation == TK_MOV)
        return rm << 3 | rd; /* movs; that of r0 to itself is 0, and so stays wide */
    bool commutes = operation != TK_SBC && operation != TK_BIC;
    if (opcode == NONE || (rd != rn && !(commutes && rd == rm)))
        return 0;
    return 0x4000 | opcode << 6 | (rd == rn ? rm : rn) << 3 | rd;
}

void tk_thumb_immediate(struct tk_code *code, enum tk_operation operation, bool set, uint8_t rd, uint8_t rn,
                        uint32_t value)
{
    uint32_t narrow = narrow_immediate(code, operation, set, rd, rn, value);
    int32_t modified = modified_immediate(value);
    if (narrow)
        tk_thumb_16(code, narrow);
    else if (modified >= 0)
        emit_wide(code, 0xf0000000 | scatter((uint32_t)modified), operation, set, rd, rn);
    else if (operation == TK_MOV && !set)
        tk_thumb_movw(code, rd, value);
    else
        tk_thumb_checked(code,
                         adds_or_subtracts(operation) && !set && value <= 0xfff && rn < TK_PC &&
                             (tk_is_general(rd) || (rd == TK_SP && rn == TK_SP)),
                         (operation == TK_SUB ? 0xf2a00000 : 0xf2000000) | (uint32_t)rn << 16 | (uint32_t)rd << 8 |
                             scatter(value));
}

void tk_thumb_shifted(struct tk_code *code, enum tk_operation operation, bool set, uint8_t rd, uint8_t rn, uint8_t rm,
                      enum tk_shift shift, uint8_t amount)
{
    if (shift != TK_RRX && amount == 0)
        shift = TK_LSL;
    uint32_t narrow = 0;
    if (shift == TK_LSL && amount == 0) {
        narrow = narrow_any_register(operation, set, rd, rn, rm);
        if (!narrow)
            narrow = narrow_low_register(code, operation, set, rd, rn, rm);
    } else if (operation == TK_MOV && shift < TK_ROR && tk_is_low(rd | rm) && may_be_narrow(code, set, TK_FLAGS_NZC)) {
        narrow = (uint32_t)shift << 11 | (amount & 31U) << 6 | (uint32_t)rm << 3 | rd;
    }
    bool too_far = amount > (shift == TK_LSR || shift == TK_ASR ? 32 : 31);
    bool into_sp = rd == TK_SP && !compares(operation);
    if (narrow && !too_far)
        tk_thumb_16(code, narrow);
    else if (too_far || !tk_is_general(rm) || (into_sp && (shift != TK_LSL || amount > 3)))
        code->refused = true;
    else if (shift == TK_RRX)
        emit_wide(code, 0xea000000 | TK_ROR << 4 | rm, operation, set, rd, rn);
    else
        emit_wide(code, 0xea000000 | scatter_amount(amount) | (uint32_t)shift << 4 | rm, operation, set, rd, rn);
}

void tk_thumb_register(struct tk_code *code, enum tk_operation operation, bool set, uint8_t rd, uint8_t rn, uint8_t rm)
{
    tk_thumb_shifted(code, operation, set, rd, rn, rm, TK_LSL, 0);
}

static void emit_three(struct tk_code *code, uint32_t encoding, uint32_t rd, uint32_t rn, uint32_t rm)
{
    tk_thumb_checked(code, tk_is_general(rd) && tk_is_general(rn) && tk_is_general(rm),
                     encoding | rn << 16 | rd << 8 | rm);
}

void tk_thumb_shift_by(struct tk_code *code, enum tk_shift shift, bool set, uint8_t rd, uint8_t rm, uint8_t rs)
{
    if (shift == TK_RRX)
        code->refused = true;
    else if (rd == rm && tk_is_low(rd | rs) && may_be_narrow(code, set, TK_FLAGS_NZC))
        tk_thumb_16(code, 0x4000 | (shift == TK_ROR ? 7U : 2U + shift) << 6 | (uint32_t)rs << 3 | rd);
    else
        emit_three(code, 0xfa00f000 | (uint32_t)shift << 21 | (uint32_t)set << 20, rd, rm, rs);
}

void tk_thumb_move(struct tk_code *code, uint8_t rd, uint8_t rm)
{
    if (rd != rm)
        tk_thumb_register(code, TK_MOV, false, rd, TK_NO_REGISTER, rm);
}

static void move_half(struct tk_code *code, uint32_t encoding, uint32_t rd, uint32_t value)
{
    tk_thumb_checked(code, tk_is_general(rd) && value <= 0xffff,
                     encoding | (value & 0xf000) << 4 | rd << 8 | scatter(value));
}

void tk_thumb_movw(struct tk_code *code, uint8_t rd, uint32_t value)
{
    move_half(code, 0xf2400000, rd, value);
}

void tk_thumb_movt(struct tk_code *code, uint8_t rd, uint32_t value)
{
    move_half(code, 0xf2c00000, rd, value);
}

void tk_thumb_constant(struct tk_code *code, uint8_t rd, uint32_t value)
{
    if (value <= 0xffff || tk_thumb_is_immediate(value)) {
        tk_thumb_immediate(code, TK_MOV, false, rd, TK_NO_REGISTER, value);
    } else if (tk_thumb_is_immediate(~value)) {
        tk_thumb_immediate(code, TK_MVN, false, rd, TK_NO_REGISTER, ~value);
    } else {
        tk_thumb_immediate(code, TK_MOV, false, rd, TK_NO_REGISTER, value & 0xffff);
        tk_thumb_movt(code, rd, value >> 16);
    }
}

void tk_thumb_field(struct tk_code *code, enum tk_operation operation, uint8_t rd, uint8_t rn, uint8_t lowest,
                    uint8_t width)
{
    bool clears = operation == TK_BFI && rn == TK_NO_REGISTER;
    uint32_t extract = operation == TK_SBFX ? 0xf3400000 : 0xf3c00000;
    uint32_t encoding = operation == TK_BFI ? 0xf3600000 | (lowest + width - 1U) : extract | (width - 1U);
    tk_thumb_checked(code, tk_is_general(rd) && (clears || tk_is_general(rn)) && width && lowest + width <= 32,
                     encoding | (uint32_t)(clears ? TK_PC : rn) << 16 | (uint32_t)rd << 8 | scatter_amount(lowest));
}

void tk_thumb_extend(struct tk_code *code, bool is_signed, uint8_t size, uint8_t rd, uint8_t rm, uint8_t rotation)
{
    uint32_t zeros = !is_signed;
    uint32_t byte = size == 1;
    if (rotation == 0 && tk_is_low(rd | rm))
        tk_thumb_16(code, 0xb200 | zeros << 7 | byte << 6 | (uint32_t)rm << 3 | rd);
    else
        tk_thumb_checked(code, tk_is_general(rd) && tk_is_general(rm) && !(rotation & ~24U),
                         0xfa0ff080 | byte << 22 | zeros << 20 | (uint32_t)rd << 8 | (uint32_t)rotation << 1 | rm);
}

void tk_thumb_unary(struct tk_code *code, enum tk_operation operation, uint8_t rd, uint8_t rm)
{
    static const uint8_t REVERSALS[] = {2, 0, 1, 3}; /* rbit, rev, rev16, revsh */
    if (operation == TK_CLZ)
        emit_three(code, 0xfab0f080, rd, rm, rm);
    else if (operation < TK_RBIT || operation > TK_REVSH)
        code->refused = true;
    else if (operation != TK_RBIT && tk_is_low(rd | rm))
        tk_thumb_16(code, 0xba00 | (uint32_t)REVERSALS[operation - TK_RBIT] << 6 | (uint32_t)rm << 3 | rd);
    else
        emit_three(code, 0xfa90f080 | (uint32_t)REVERSALS[operation - TK_RBIT] << 4, rd, rm, rm);
}

void tk_thumb_saturate(struct tk_code *code, bool is_signed, uint8_t rd, uint8_t width, uint8_t rm, enum tk_shift shift,
                       uint8_t amount)
{
    uint32_t bits = (uint32_t)width - is_signed;
    bool right = shift == TK_ASR;
    tk_thumb_checked(code,
                     tk_is_general(rd) && tk_is_general(rm) && bits < 32 && amount < 32 &&
                         (right ? amount > 0 : shift == TK_LSL),
                     (is_signed ? 0xf3000000 : 0xf3800000) | (uint32_t)right << 21 | (uint32_t)rm << 16 |
                         (uint32_t)rd << 8 | scatter_amount(amount) | bits);
}

void tk_thumb_multiply(struct tk_code *code, enum tk_operation operation, uint8_t rd, uint8_t other, uint8_t rn,
                       uint8_t rm)
{
    static const uint8_t LONG_OPCODES[] = {0xa, 0xe, 0x8, 0xc}; /* umull, umlal, smull, smlal */
    bool in_place = rd == rn || rd == rm;
    if (operation == TK_MUL && in_place && tk_is_low(rn | rm) && may_be_narrow(code, false, TK_FLAGS_NZ))
        tk_thumb_16(code, 0x4340 | (uint32_t)(rd == rn ? rm : rn) << 3 | rd);
    else if (operation == TK_MUL)
        emit_three(code, 0xfb00f000, rd, rn, rm);
    else if (operation == TK_SDIV || operation == TK_UDIV)
        emit_three(code, operation == TK_SDIV ? 0xfb90f0f0 : 0xfbb0f0f0, rd, rn, rm);
    else if ((operation == TK_MLA || operation == TK_MLS) && tk_is_general(other))
        emit_three(code, (operation == TK_MLA ? 0xfb000000 : 0xfb000010) | (uint32_t)other << 12, rd, rn, rm);
    else if (operation >= TK_UMULL && operation <= TK_SMLAL && tk_is_general(rd) && rd != other)
        emit_three(code, 0xfb000000 | (uint32_t)LONG_OPCODES[operation - TK_UMULL] << 20 | (uint32_t)rd << 12, other,
                   rn, rm);
    else
        code->refused = true;
}

void tk_thumb_read_flags(struct tk_code *code, uint8_t rd)
{
    tk_thumb_checked(code, tk_is_general(rd), 0xf3ef8000 | (uint32_t)rd << 8);
}

void tk_thumb_write_flags(struct tk_code *code, uint8_t rn)
{
    tk_thumb_checked(code, tk_is_general(rn), 0xf3808800 | (uint32_t)rn << 16);
}
