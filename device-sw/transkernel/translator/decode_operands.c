#include "decode_operands.h"

static uint32_t bits(const struct tk_instruction *in, unsigned high, unsigned low)
{
    return in->word >> low & ((2U << (high - low)) - 1);
}

static bool bit(const struct tk_instruction *in, unsigned number)
{
    return in->word >> number & 1;
}

static enum tk_unsupported unpredictable_if(bool condition)
{
    return condition ? TK_UNSUPPORTED_UNPREDICTABLE : TK_SUPPORTED;
}

static void may_set(struct tk_instruction *in, uint8_t flags)
{
    in->flags_read |= flags;
    in->flags_written |= flags;
}

static void take_shift(struct tk_instruction *in)
{
    in->shift = (enum tk_shift)bits(in, 6, 5);
    in->amount = (uint8_t)bits(in, 11, 7);
    if (in->amount || in->shift == TK_LSL)
        return;
    in->amount = in->shift == TK_ROR ? 1 : 32;
    if (in->shift == TK_ROR) {
        in->shift = TK_RRX;
        in->flags_read |= TK_FLAG_C;
    }
}

static void take_constant(struct tk_instruction *in)
{
    in->amount = (uint8_t)(2 * bits(in, 11, 8));
    in->immediate = bits(in, 7, 0) >> in->amount | bits(in, 7, 0) << (-(unsigned)in->amount & 31);
}

static void take_offset(struct tk_instruction *in)
{
    in->add = bit(in, 23);
    if (in->operand == TK_OPERAND_IMMEDIATE)
        in->immediate = bits(in, 11, 0);
    else
        take_shift(in);
}

static enum tk_unsupported data(struct tk_instruction *in)
{
    if (in->operand == TK_OPERAND_NONE) {
        in->immediate = bits(in, 19, 16) << 12 | bits(in, 11, 0);
        in->reads = in->operation == TK_MOVT ? tk_bit(in->rd) : 0;
        return TK_SUPPORTED;
    }
    in->operation = (enum tk_operation)bits(in, 24, 21);
    if (in->operand == TK_OPERAND_IMMEDIATE)
        take_constant(in);
    else if (in->operand == TK_OPERAND_REGISTER)
        take_shift(in);
    else
        in->shift = (enum tk_shift)bits(in, 6, 5);
    if (in->operation >= TK_ADC && in->operation <= TK_RSC)
        in->flags_read |= TK_FLAG_C;
    in->sets_flags = bit(in, 20);
    if (!in->sets_flags)
        return TK_SUPPORTED;

    if ((in->operation >= TK_SUB && in->operation <= TK_RSC) || in->operation == TK_CMP || in->operation == TK_CMN)
        in->flags_written = TK_FLAGS_NZCV;
    else
        in->flags_written = in->amount ? TK_FLAGS_NZC : TK_FLAGS_NZ;
    if (in->operand == TK_OPERAND_REGISTER_SHIFT && in->flags_written == TK_FLAGS_NZ)
        may_set(in, TK_FLAG_C);
    return in->rd == TK_PC ? TK_UNSUPPORTED_SYSTEM : TK_SUPPORTED;
}

static enum tk_unsupported multiply(struct tk_instruction *in)
{
    enum tk_operation operation = in->operation;
    if (operation <= TK_SMLAL) {
        in->sets_flags = bit(in, 20);
        in->flags_written = in->sets_flags ? TK_FLAGS_NZ : 0;
    } else if (operation >= TK_SMLA_XY && operation <= TK_SMLAL_XY) {
        in->n_top = operation != TK_SMLAW && bit(in, 5);
        in->m_top = bit(in, 6);
    } else if (operation >= TK_SMLAD && operation <= TK_SMLSLD) {
        in->exchange = bit(in, 5);
    } else if (operation == TK_SMMLA || operation == TK_SMMLS) {
        in->round = bit(in, 5);
    }
    if (operation == TK_SMLAD || (operation >= TK_SMLA_XY && operation <= TK_SMLSD && in->ra != TK_NO_REGISTER))
        may_set(in, TK_FLAG_Q);
    if (in->rd2 != TK_NO_REGISTER && operation != TK_UMULL && operation != TK_SMULL)
        in->reads = tk_bit(in->rd) | tk_bit(in->rd2);
    return unpredictable_if(in->rd == in->rd2);
}

static enum tk_unsupported media(struct tk_instruction *in)
{
    switch (in->operation) {
    case TK_SBFX:
    case TK_UBFX:
        in->amount = (uint8_t)bits(in, 11, 7);
        in->width = (uint8_t)(bits(in, 20, 16) + 1);
        return unpredictable_if(in->amount + in->width > 32);
    case TK_BFI:
        in->amount = (uint8_t)bits(in, 11, 7);
        in->width = (uint8_t)(bits(in, 20, 16) + 1 - in->amount);
        in->reads = tk_bit(in->rd);
        return unpredictable_if(bits(in, 20, 16) < in->amount);
    case TK_EXTEND:
    case TK_EXTEND16:
        in->is_signed = !bit(in, 22);
        in->size = bit(in, 20) ? 2 : 1;
        in->amount = (uint8_t)(8 * bits(in, 11, 10));
        in->shift = in->amount ? TK_ROR : TK_LSL;
        return unpredictable_if(bits(in, 9, 8));
    case TK_SATURATE:
        take_shift(in);
        [[fallthrough]];
    case TK_SATURATE16:
        in->is_signed = !bit(in, 22);
        in->width = (uint8_t)(bits(in, 20, 16) + in->is_signed);
        [[fallthrough]];
    case TK_QADD:
    case TK_QSUB:
    case TK_QDADD:
    case TK_QDSUB:
        may_set(in, TK_FLAG_Q);
        break;
    case TK_PKH:
        take_shift(in);
        break;
    case TK_PARALLEL:
        in->flags_written = bits(in, 21, 20) == 1 ? TK_FLAG_GE : 0;
        break;
    case TK_SEL:
        in->flags_read = TK_FLAG_GE;
        break;
    default:
        break;
    }
    return TK_SUPPORTED;
}

/* False unless rd is even and not LR. */
static bool take_pair(struct tk_instruction *in)
{
    in->rd2 = in->rd + 1;
    return in->rd % 2 == 0 && in->rd != TK_LR;
}

/* Halfwords, signed bytes and pairs. False if UNPREDICTABLE. */
static bool take_extra(struct tk_instruction *in)
{
    in->add = bit(in, 23);
    if (in->operand == TK_OPERAND_IMMEDIATE)
        in->immediate = bits(in, 11, 8) << 4 | bits(in, 3, 0);
    if (bit(in, 20) || !bit(in, 6)) {
        in->is_signed = bit(in, 6);
        in->size = bit(in, 5) ? 2 : 1;
        return true;
    }
    in->size = 8;
    if (!take_pair(in) || in->unprivileged)
        return false;
    return in->operation == TK_STORE || (in->rm != in->rd && in->rm != in->rd2);
}

static enum tk_unsupported memory(struct tk_instruction *in)
{
    bool loads = in->operation == TK_LOAD;
    in->before = bit(in, 24);
    in->writeback = !in->before || bit(in, 21);
    in->unprivileged = !in->before && bit(in, 21);
    if (bit(in, 26)) {
        in->size = bit(in, 22) ? 1 : 4;
        take_offset(in);
    } else if (!take_extra(in)) {
        return TK_UNSUPPORTED_UNPREDICTABLE;
    }
    if (loads && in->rd == TK_PC && (in->unprivileged || (in->rn == TK_PC && in->immediate % 4)))
        return TK_UNSUPPORTED_UNPREDICTABLE;
    return unpredictable_if(in->writeback && (in->rn == TK_PC || in->rn == in->rd || in->rn == in->rd2));
}

static enum tk_unsupported multiple(struct tk_instruction *in)
{
    bool loads = in->operation == TK_LDM;
    in->list = (uint16_t)in->word;
    in->before = bit(in, 24);
    in->add = bit(in, 23);
    in->writeback = bit(in, 21);
    *(loads ? &in->writes : &in->reads) = in->list;
    /* A base that is written back may be stored only as the lowest register. */
    bool clash = in->writeback && in->list & tk_bit(in->rn) && (loads || in->list & (tk_bit(in->rn) - 1));
    return unpredictable_if(!in->list || clash);
}

static enum tk_unsupported exclusive(struct tk_instruction *in)
{
    static const uint8_t sizes[] = {4, 8, 1, 2};
    if (in->operation == TK_CLREX)
        return TK_SUPPORTED;
    in->size = sizes[bits(in, 22, 21)];
    if (in->operation == TK_SWP)
        return unpredictable_if(in->rn == in->rd || in->rn == in->rm);
    if (in->size == 8 && !take_pair(in))
        return TK_UNSUPPORTED_UNPREDICTABLE;
    return unpredictable_if(tk_bit(in->rs) & (tk_bit(in->rn) | tk_bit(in->rd) | tk_bit(in->rd2)));
}

static enum tk_unsupported branch(struct tk_instruction *in)
{
    bool calls = in->operation == TK_BL || in->operation == TK_BLX;
    in->writes = tk_bit(TK_PC) | (calls ? tk_bit(TK_LR) : 0);
    if (in->rm == TK_NO_REGISTER)
        in->immediate = (((bits(in, 23, 0) ^ 0x800000) - 0x800000) << 2) + 8;
    return TK_SUPPORTED;
}

static enum tk_unsupported hint(struct tk_instruction *in)
{
    if (in->operation == TK_PRELOAD)
        take_offset(in);
    else if (in->operation != TK_NOP)
        in->immediate = bits(in, 3, 0);
    else if (!bit(in, 26) && bits(in, 7, 0) <= TK_SEV - TK_NOP)
        in->operation = (enum tk_operation)(TK_NOP + bits(in, 7, 0));
    return TK_SUPPORTED;
}

static enum tk_unsupported status(struct tk_instruction *in)
{
    if (in->operation == TK_MRS) {
        in->flags_read = TK_FLAGS_ALL;
        return TK_SUPPORTED;
    }
    if (in->operand == TK_OPERAND_IMMEDIATE)
        take_constant(in);
    in->flags_written = (bit(in, 19) ? TK_FLAGS_NZCV | TK_FLAG_Q : 0) | (bit(in, 18) ? TK_FLAG_GE : 0);
    return unpredictable_if(!in->flags_written);
}

enum tk_unsupported tk_decode_operands(struct tk_instruction *in)
{
    static enum tk_unsupported (*const of_group[])(struct tk_instruction *) = {
        [TK_GROUP_DATA] = data,     [TK_GROUP_MULTIPLY] = multiply, [TK_GROUP_MEDIA] = media,
        [TK_GROUP_MEMORY] = memory, [TK_GROUP_MULTIPLE] = multiple, [TK_GROUP_EXCLUSIVE] = exclusive,
        [TK_GROUP_BRANCH] = branch, [TK_GROUP_HINT] = hint,         [TK_GROUP_STATUS] = status,
    };
    return of_group[in->group](in);
}
