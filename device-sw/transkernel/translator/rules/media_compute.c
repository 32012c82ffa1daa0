#include "media.h"

enum : uint32_t { APSR_Q = 1U << 27, GE_SHIFT = 16 };

/* Bits 21-20 and 7-5 of a parallel addition or subtraction. */
enum { WRAPPING = 1, SATURATING, HALVING };
enum { ADD16 = 0, ADD_SUB_EXCHANGED = 1, SUB_ADD_EXCHANGED = 2, SUB16 = 3, ADD8 = 4, SUB8 = 7 };

static uint32_t rotated(uint32_t value, unsigned by)
{
    return value >> by | value << (-by & 31);
}

static int32_t lane_of(uint32_t value, unsigned lowest, unsigned width, bool is_signed)
{
    uint32_t top = value << (32 - lowest - width);
    return is_signed ? (int32_t)top >> (32 - width) : (int32_t)(top >> (32 - width));
}

static uint32_t placed(int32_t value, unsigned lowest, unsigned width)
{
    return ((uint32_t)value & ((1U << width) - 1)) << lowest;
}

/* `width` is at most 16. */
static int32_t clamped(int32_t value, unsigned width, bool is_signed)
{
    int32_t most = (int32_t)(1U << (width - is_signed)) - 1;
    int32_t least = is_signed ? ~most : 0;
    if (value < least)
        return least;
    return value > most ? most : value;
}

static uint32_t parallel(union tk_media_request request, uint32_t n, uint32_t m, uint32_t *status)
{
    static const uint8_t subtracting_lanes[8] = {
        [ADD_SUB_EXCHANGED] = 1, [SUB_ADD_EXCHANGED] = 2, [SUB16] = 3, [SUB8] = 15,
    };
    unsigned manner = request.detail >> 3;
    unsigned which = request.detail & 7;
    unsigned width = which >= ADD8 ? 8 : 16;
    unsigned subtracts = subtracting_lanes[which];
    uint32_t result = 0;
    uint32_t ge = 0;
    if (which == ADD_SUB_EXCHANGED || which == SUB_ADD_EXCHANGED)
        m = rotated(m, 16);
    for (unsigned lowest = 0; lowest < 32; lowest += width, subtracts >>= 1) {
        int32_t second = lane_of(m, lowest, width, request.is_signed);
        int32_t value = lane_of(n, lowest, width, request.is_signed) + (subtracts & 1 ? -second : second);
        if (value >= (request.is_signed || subtracts & 1 ? 0 : 1 << width))
            ge |= placed(-1, lowest / 8, width / 8);
        if (manner == SATURATING)
            value = clamped(value, width, request.is_signed);
        result |= placed(manner == HALVING ? value >> 1 : value, lowest, width);
    }
    if (manner == WRAPPING)
        *status = (*status & ~(15U << GE_SHIFT)) | ge << GE_SHIFT;
    return result;
}

static uint32_t saturating_sum(uint32_t first, uint32_t second, bool subtract, uint32_t *flags)
{
    uint32_t sum = subtract ? first - second : first + second;
    if (!(((first ^ sum) & (first ^ (subtract ? second : ~second))) >> 31))
        return sum;
    *flags |= APSR_Q;
    return first >> 31 ? 0x80000000 : 0x7fffffff;
}

static uint32_t saturated_halves(union tk_media_request request, uint32_t m, uint32_t *flags)
{
    uint32_t result = 0;
    for (unsigned lowest = 0; lowest < 32; lowest += 16)
        result |= placed(clamped(lane_of(m, lowest, 16, true), request.detail, request.is_signed), lowest, 16);
    if (result != m)
        *flags |= APSR_Q;
    return result;
}

static uint32_t extended_halves(union tk_media_request request, uint32_t n, uint32_t m)
{
    uint32_t result = 0;
    for (unsigned lowest = 0; lowest < 32; lowest += 16) {
        int32_t byte = lane_of(rotated(m, request.detail), lowest, 8, request.is_signed);
        result |= placed(lane_of(n, lowest, 16, false) + byte, lowest, 16);
    }
    return result;
}

static uint32_t selected(uint32_t n, uint32_t m, uint32_t status)
{
    uint32_t result = 0;
    for (unsigned byte = 0; byte < 4; byte++)
        result |= (status >> (GE_SHIFT + byte) & 1 ? n : m) & 0xffU << (8 * byte);
    return result;
}

static uint32_t distance(uint32_t n, uint32_t m)
{
    uint32_t sum = 0;
    for (unsigned lowest = 0; lowest < 32; lowest += 8) {
        int32_t difference = lane_of(n, lowest, 8, false) - lane_of(m, lowest, 8, false);
        sum += (uint32_t)(difference < 0 ? -difference : difference);
    }
    return sum;
}

uint32_t tk_media_compute(uint32_t saved[TK_MEDIA_SAVED], uint32_t request, uint32_t flags, uint32_t *status)
{
    union tk_media_request asked = {.word = request};
    uint32_t n = asked.rn == TK_MEDIA_ABSENT ? 0 : saved[asked.rn];
    uint32_t m = saved[asked.rm];
    uint32_t *result = &saved[asked.rd];
    switch (asked.operation) {
    case TK_QDADD:
    case TK_QDSUB:
        n = saturating_sum(n, n, false, &flags);
        [[fallthrough]];
    case TK_QADD:
    case TK_QSUB:
        *result = saturating_sum(m, n, asked.operation == TK_QSUB || asked.operation == TK_QDSUB, &flags);
        break;
    case TK_SATURATE16:
        *result = saturated_halves(asked, m, &flags);
        break;
    case TK_EXTEND16:
        *result = extended_halves(asked, n, m);
        break;
    case TK_SEL:
        *result = selected(n, m, *status);
        break;
    case TK_USAD8:
        *result = distance(n, m) + (asked.ra == TK_MEDIA_ABSENT ? 0 : saved[asked.ra]);
        break;
    default:
        *result = parallel(asked, n, m, status);
    }
    return flags;
}
