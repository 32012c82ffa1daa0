/* Emission, IT blocks and branches. */
#include "thumb_operands.h"

enum : uint16_t { IT = 0xbf00, NOP = 0xbf00 };

static bool has_room(struct tk_code *code, int halfwords)
{
    code->full |= code->end - code->at < halfwords;
    return !code->full;
}

/* An IT's mask has the low bit of the condition of each instruction after the first, then a 1, then zeros. */
static void end_mask(uint16_t *it, unsigned instructions)
{
    unsigned last = 0x10U >> instructions;
    *it = (uint16_t)((*it & ~(last - 1)) | last);
}

/* Counts an instruction, and puts it in an IT block if it needs one. False if there is no room for it. */
static bool begin(struct tk_code *code, int halfwords)
{
    unsigned condition = code->condition;
    bool conditional = condition != TK_ALWAYS;
    bool joins = conditional && code->it && code->it_used < 4 && (*code->it >> 5 & 7U) == condition >> 1;
    if (!has_room(code, halfwords + (conditional && !joins)))
        return false;
    code->count++;
    if (joins) {
        if (!(condition & 1))
            *code->it &= (uint16_t)~(0x10U >> code->it_used);
        end_mask(code->it, ++code->it_used);
    } else if (conditional) {
        code->it = code->at++;
        *code->it = (uint16_t)(IT | condition << 4 | 8);
        code->it_used = 1;
        code->count++;
        code->it_count++;
    } else {
        code->it = nullptr;
    }
    return true;
}

void tk_thumb_rewind(struct tk_code *code, const struct tk_code *earlier)
{
    *code = *earlier;
    if (code->it)
        end_mask(code->it, code->it_used);
}

uint16_t *tk_thumb_label(struct tk_code *code)
{
    code->it = nullptr;
    return code->at;
}

void tk_thumb_16(struct tk_code *code, uint32_t encoding)
{
    if (begin(code, 1))
        *code->at++ = (uint16_t)encoding;
}

void tk_thumb_32(struct tk_code *code, uint32_t encoding)
{
    if (begin(code, 2)) {
        *code->at++ = (uint16_t)(encoding >> 16);
        *code->at++ = (uint16_t)encoding;
    }
}

void tk_thumb_checked(struct tk_code *code, bool allowed, uint32_t encoding)
{
    if (allowed)
        tk_thumb_32(code, encoding);
    else
        code->refused = true;
}

void tk_thumb_halfword(struct tk_code *code, uint32_t value)
{
    code->it = nullptr;
    if (has_room(code, 1))
        *code->at++ = (uint16_t)value;
}

void tk_thumb_word(struct tk_code *code, uint32_t value)
{
    tk_thumb_halfword(code, value);
    tk_thumb_halfword(code, value >> 16);
}

void tk_thumb_align(struct tk_code *code)
{
    if ((uintptr_t)tk_thumb_label(code) & 2)
        tk_thumb_halfword(code, NOP);
}

void tk_thumb_hint(struct tk_code *code, enum tk_operation operation)
{
    enum : uint32_t { FULL_SYSTEM = 0xf }; /* the only option that ARMv7-M defines */
    if (operation >= TK_NOP && operation <= TK_SEV)
        tk_thumb_16(code, NOP | (uint32_t)(operation - TK_NOP) << 4);
    else if (operation == TK_CLREX)
        tk_thumb_32(code, 0xf3bf8f2f);
    else
        tk_thumb_checked(code, operation >= TK_DSB && operation <= TK_ISB,
                         0xf3bf8f40 | (uint32_t)(operation - TK_DSB) << 4 | FULL_SYSTEM);
}

/* In halfwords, from what the PC reads as at `branch`. */
static int32_t distance(const uint16_t *branch, const void *target)
{
    return (int32_t)(((uintptr_t)target & ~(uintptr_t)1) - (uintptr_t)branch - 4) / 2;
}

static bool fits(int32_t value, int bits)
{
    return value >= -(1 << (bits - 1)) && value < 1 << (bits - 1);
}

static bool retarget_short(uint16_t *branch, int32_t halfwords)
{
    uint32_t offset = (uint32_t)halfwords;
    switch (*branch >> 12) {
    case 0xb: /* cbz, cbnz */
        if (offset >= 64)
            return false;
        *branch = (uint16_t)((*branch & 0xfd07U) | (offset & 0x20) << 4 | (offset & 0x1f) << 3);
        return true;
    case 0xd:
        if (!fits(halfwords, 8))
            return false;
        *branch = (uint16_t)((*branch & 0xff00U) | (offset & 0xff));
        return true;
    default:
        if (!fits(halfwords, 11))
            return false;
        *branch = (uint16_t)(0xe000 | (offset & 0x7ff));
        return true;
    }
}

bool tk_thumb_retarget(uint16_t *branch, const void *target)
{
    int32_t halfwords = distance(branch, target);
    if (*branch >> 12 != 0xf)
        return retarget_short(branch, halfwords);

    bool conditional = !(branch[1] & 0x1000);
    if (!fits(halfwords, conditional ? 20 : 24))
        return false;
    uint32_t offset = (uint32_t)halfwords;
    uint32_t sign = offset >> 31;
    uint32_t upper = conditional ? (branch[0] & 0x3c0U) | (offset >> 11 & 0x3f) : offset >> 11 & 0x3ff;
    uint32_t j1 = conditional ? offset >> 17 : ~(offset >> 22) ^ sign;
    uint32_t j2 = conditional ? offset >> 18 : ~(offset >> 21) ^ sign;
    branch[0] = (uint16_t)(0xf000 | sign << 10 | upper);
    branch[1] = (uint16_t)((branch[1] & 0xd000U) | (j1 & 1) << 13 | (j2 & 1) << 11 | (offset & 0x7ff));
    return true;
}

/* Emits a branch under an IT for `condition`, whatever `code->condition` is. */
static uint16_t *emit_branch(struct tk_code *code, enum tk_condition condition, uint32_t encoding, const void *target)
{
    enum tk_condition outer = code->condition;
    bool wide = encoding > 0xffff;
    code->condition = condition;
    (wide ? tk_thumb_32 : tk_thumb_16)(code, encoding);
    code->condition = outer;
    uint16_t *next = tk_thumb_label(code);
    if (code->full)
        return nullptr;
    uint16_t *branch = next - (wide ? 2 : 1);
    code->refused |= !tk_thumb_retarget(branch, target ? target : branch + 2);
    return branch;
}

uint16_t *tk_thumb_branch(struct tk_code *code, enum tk_branch kind, enum tk_condition condition, const void *target)
{
    bool always = condition == TK_ALWAYS;
    if (kind == TK_BRANCH_LINK)
        return emit_branch(code, condition, 0xf000d000, target);
    if (kind == TK_BRANCH_LONG)
        return emit_branch(code, TK_ALWAYS, always ? 0xf0009000 : 0xf0008000 | (uint32_t)condition << 22, target);
    return emit_branch(code, TK_ALWAYS, always ? 0xe000 : 0xd000 | (uint32_t)condition << 8, target);
}

uint16_t *tk_thumb_branch_to(struct tk_code *code, enum tk_condition condition, const void *target)
{
    bool near = target && fits(distance(code->at, target), condition == TK_ALWAYS ? 11 : 8);
    return tk_thumb_branch(code, near ? TK_BRANCH_SHORT : TK_BRANCH_LONG, condition, target);
}

uint16_t *tk_thumb_branch_if_zero(struct tk_code *code, bool zero, uint8_t rn)
{
    if (tk_is_low(rn))
        return emit_branch(code, TK_ALWAYS, (zero ? 0xb100U : 0xb900U) | rn, nullptr);
    code->refused = true;
    return nullptr;
}

void tk_thumb_land(struct tk_code *code, uint16_t *branch)
{
    const uint16_t *here = tk_thumb_label(code);
    if (branch && !code->full)
        code->refused |= !tk_thumb_retarget(branch, here);
}

static void exchange(struct tk_code *code, uint32_t encoding, uint8_t rm)
{
    if (tk_is_general(rm))
        tk_thumb_16(code, encoding | (uint32_t)rm << 3);
    else
        code->refused = true;
    tk_thumb_label(code);
}

void tk_thumb_bx(struct tk_code *code, uint8_t rm)
{
    exchange(code, 0x4700, rm);
}

void tk_thumb_blx(struct tk_code *code, uint8_t rm)
{
    exchange(code, 0x4780, rm);
}

void tk_thumb_tbh(struct tk_code *code, uint8_t rm)
{
    tk_thumb_checked(code, tk_is_general(rm), 0xe8dff010 | rm);
    tk_thumb_label(code);
}
