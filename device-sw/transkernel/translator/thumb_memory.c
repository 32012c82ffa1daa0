/* Encodings of loads and stores. */
#include "thumb_operands.h"

enum : uint16_t { LOW_REGISTERS = 0xff };

static uint32_t size_of(enum tk_access access)
{
    return 1U << (access >> 1 & 3);
}

static bool may_transfer(enum tk_access access, uint8_t rt)
{
    return tk_is_general(rt) || (rt == TK_SP && size_of(access) == 4) || (rt == TK_PC && access == TK_LDR);
}

static uint32_t magnitude(int32_t offset)
{
    return offset < 0 ? -(uint32_t)offset : (uint32_t)offset;
}

enum tk_access tk_thumb_access_of(bool load, uint8_t size, bool is_signed)
{
    return (enum tk_access)((load && is_signed && size < 4) << 4 | (size & 6) | load);
}

/* These return 0 if there is no 16-bit encoding. */

static uint32_t narrow_stack(bool load, uint16_t list)
{
    uint16_t link = tk_bit(load ? TK_PC : TK_LR);
    if (list & ~(LOW_REGISTERS | link))
        return 0;
    return (load ? 0xbc00U : 0xb400U) | (list & link ? 0x100U : 0) | (list & LOW_REGISTERS);
}

static uint32_t narrow_access(enum tk_access access, uint32_t rt, uint32_t rn, int32_t offset,
                              enum tk_indexing indexing)
{
    bool pops = access == TK_LDR && indexing == TK_POST_INDEX && offset == 4;
    bool pushes = access == TK_STR && indexing == TK_PRE_INDEX && offset == -4;
    if (rn == TK_SP && (pops || pushes) && rt <= TK_PC)
        return narrow_stack(pops, tk_bit((uint8_t)rt));

    static const uint16_t BY_SIZE[] = {[1] = 0x7000, [2] = 0x8000, [4] = 0x6000};
    uint32_t size = size_of(access);
    uint32_t units = (uint32_t)offset / size;
    uint32_t load = (access & 1U) << 11;
    if (indexing != TK_OFFSET || access > TK_LDR || !tk_is_low(rt) || (uint32_t)offset % size)
        return 0;
    if (rn == TK_SP && size == 4 && units <= 0xff)
        return 0x9000 | load | rt << 8 | units;
    return tk_is_low(rn) && units < 32 ? BY_SIZE[size] | load | units << 6 | rn << 3 | rt : 0;
}

static uint32_t wide_access(enum tk_access access, uint32_t rt, uint32_t rn)
{
    return 0xf8000000 | (uint32_t)access << 20 | rn << 16 | rt << 12;
}

void tk_thumb_access(struct tk_code *code, enum tk_access access, uint8_t rt, uint8_t rn, int32_t offset,
                     enum tk_indexing indexing)
{
    uint32_t narrow = narrow_access(access, rt, rn, offset, indexing);
    bool writeback = indexing != TK_OFFSET;
    bool allowed = may_transfer(access, rt) && rn < TK_PC && !(writeback && rn == rt);
    uint32_t mode = (uint32_t)((indexing != TK_POST_INDEX) << 10 | (offset >= 0) << 9 | writeback << 8);
    if (narrow)
        tk_thumb_16(code, narrow);
    else if (offset >= 0 && !writeback)
        tk_thumb_checked(code, allowed && offset <= 0xfff, wide_access(access, rt, rn) | 1U << 23 | (uint32_t)offset);
    else
        tk_thumb_checked(code, allowed && magnitude(offset) <= 0xff,
                         wide_access(access, rt, rn) | 0x800 | mode | magnitude(offset));
    if (rt == TK_PC)
        tk_thumb_label(code);
}

void tk_thumb_access_register(struct tk_code *code, enum tk_access access, uint8_t rt, uint8_t rn, uint8_t rm,
                              uint8_t left)
{
    static const uint8_t NARROW_OPCODES[] = {
        [TK_STR] = 0, [TK_STRH] = 1, [TK_STRB] = 2, [TK_LDRSB] = 3,
        [TK_LDR] = 4, [TK_LDRH] = 5, [TK_LDRB] = 6, [TK_LDRSH] = 7,
    };
    if (left == 0 && tk_is_low(rt | rn | rm))
        tk_thumb_16(code, (uint32_t)(0x5000 | NARROW_OPCODES[access] << 9 | rm << 6 | rn << 3 | rt));
    else
        tk_thumb_checked(code, may_transfer(access, rt) && rn < TK_PC && tk_is_general(rm) && left <= 3,
                         wide_access(access, rt, rn) | (uint32_t)left << 4 | rm);
    if (rt == TK_PC)
        tk_thumb_label(code);
}

void tk_thumb_literal(struct tk_code *code, uint8_t rt, const void *word)
{
    /* The offset is known only once any IT is in place. */
    tk_thumb_checked(code, rt <= TK_PC, wide_access(TK_LDR, rt, TK_PC));
    if (code->full || rt > TK_PC)
        return;
    int32_t offset = (int32_t)((uintptr_t)word - ((uintptr_t)code->at & ~(uintptr_t)3));
    code->refused |= magnitude(offset) > 0xfff;
    code->at[-2] |= offset >= 0 ? 0x80 : 0;
    code->at[-1] |= magnitude(offset) & 0xfff;
    if (rt == TK_PC)
        tk_thumb_label(code);
}

void tk_thumb_pair(struct tk_code *code, bool load, uint8_t rt, uint8_t rt2, uint8_t rn, int32_t offset,
                   enum tk_indexing indexing)
{
    bool writeback = indexing != TK_OFFSET;
    bool allowed = tk_is_general(rt) && tk_is_general(rt2) && rn < TK_PC && !(load && rt == rt2) &&
                   !(writeback && (rn == rt || rn == rt2)) && offset % 4 == 0 && magnitude(offset) <= 1020;
    uint32_t mode = (uint32_t)((indexing != TK_POST_INDEX) << 24 | (offset >= 0) << 23 | writeback << 21 | load << 20);
    tk_thumb_checked(code, allowed,
                     0xe8400000 | mode | (uint32_t)(rn << 16 | rt << 12 | rt2 << 8) | magnitude(offset) >> 2);
}

static uint32_t narrow_multiple(bool load, bool increment, uint8_t rn, uint16_t list, bool writeback)
{
    if (rn == TK_SP)
        return writeback && load == increment ? narrow_stack(load, list) : 0;
    bool listed = list & tk_bit(rn);
    if (!increment || !tk_is_low(rn) || list > LOW_REGISTERS || writeback == listed || (listed && !load))
        return 0;
    return (load ? 0xc800U : 0xc000U) | (uint32_t)rn << 8 | list;
}

void tk_thumb_multiple(struct tk_code *code, bool load, bool increment, uint8_t rn, uint16_t list, bool writeback)
{
    if (!list)
        return;
    uint32_t narrow = narrow_multiple(load, increment, rn, list, writeback);
    bool jumps = list & tk_bit(TK_PC);
    if (narrow) {
        tk_thumb_16(code, narrow);
    } else if (tk_length(list) == 1) {
        enum tk_indexing moving = increment ? TK_POST_INDEX : TK_PRE_INDEX;
        int32_t step = writeback ? 4 : 0;
        tk_thumb_access(code, load ? TK_LDR : TK_STR, tk_lowest(list), rn, increment ? step : -4,
                        writeback ? moving : TK_OFFSET);
    } else {
        bool allowed = rn < TK_PC && !(list & tk_bit(TK_SP)) && !(writeback && list & tk_bit(rn)) &&
                       !(jumps && (!load || list & tk_bit(TK_LR)));
        tk_thumb_checked(code, allowed,
                         (increment ? 0xe8800000 : 0xe9000000) | (uint32_t)(writeback << 21 | load << 20 | rn << 16) |
                             list);
    }
    if (jumps)
        tk_thumb_label(code);
}

void tk_thumb_push(struct tk_code *code, uint16_t list)
{
    tk_thumb_multiple(code, false, false, TK_SP, list, true);
}

void tk_thumb_pop(struct tk_code *code, uint16_t list)
{
    tk_thumb_multiple(code, true, true, TK_SP, list, true);
}

void tk_thumb_load_exclusive(struct tk_code *code, uint8_t size, uint8_t rt, uint8_t rn)
{
    uint32_t encoding = size == 4 ? 0xe8500f00 : 0xe8d00f4f | (size & 2U) << 3;
    tk_thumb_checked(code, tk_is_general(rt) && rn < TK_PC && size <= 4, encoding | (uint32_t)(rn << 16 | rt << 12));
}

void tk_thumb_store_exclusive(struct tk_code *code, uint8_t size, uint8_t status, uint8_t rt, uint8_t rn)
{
    uint32_t encoding = size == 4 ? 0xe8400000 | (uint32_t)status << 8 : 0xe8c00f40 | (size & 2U) << 3 | status;
    bool allowed = tk_is_general(status) && tk_is_general(rt) && rn < TK_PC && status != rt && status != rn;
    tk_thumb_checked(code, allowed && size <= 4, encoding | (uint32_t)(rn << 16 | rt << 12));
}
