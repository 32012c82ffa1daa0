/* What the compiler calls by the names of Arm's run-time ABI. A Cortex-A9 has no instruction that divides. */
#include "guest.h"

/* The quotient comes back in r0, and the remainder in r1. */
static uint64_t pair(uint32_t quotient, uint32_t remainder)
{
    return ((uint64_t)remainder << 32) | quotient;
}

uint64_t __aeabi_uidivmod(uint32_t dividend, uint32_t divisor)
{
    uint32_t quotient = 0;
    if (divisor && dividend >= divisor)
        for (int shift = __builtin_clz(divisor) - __builtin_clz(dividend); shift >= 0; shift--)
            if (dividend >= divisor << shift) {
                dividend -= divisor << shift;
                quotient |= 1U << shift;
            }
    return pair(quotient, dividend);
}

static uint32_t negated_if(bool negate, uint32_t number)
{
    return negate ? -number : number;
}

uint64_t __aeabi_idivmod(int32_t dividend, int32_t divisor)
{
    uint64_t both = __aeabi_uidivmod(negated_if(dividend < 0, (uint32_t)dividend),
                                     negated_if(divisor < 0, (uint32_t)divisor));
    return pair(negated_if((dividend ^ divisor) < 0, (uint32_t)both), negated_if(dividend < 0, (uint32_t)(both >> 32)));
}

void __aeabi_memcpy(void *to, const void *from, size_t size)
{
    memcpy(to, from, size);
}

void __aeabi_memmove(void *to, const void *from, size_t size)
{
    memmove(to, from, size);
}

void __aeabi_memset(void *to, size_t size, int byte)
{
    memset(to, byte, size);
}

void __aeabi_memclr(void *to, size_t size)
{
    memset(to, 0, size);
}

#define ALIAS(name, of) [[gnu::alias(#of)]] typeof(of) name
#define ALIGNED(name) ALIAS(name##4, name); ALIAS(name##8, name)

ALIAS(__aeabi_uidiv, __aeabi_uidivmod);
ALIAS(__aeabi_idiv, __aeabi_idivmod);
ALIGNED(__aeabi_memcpy);
ALIGNED(__aeabi_memmove);
ALIGNED(__aeabi_memset);
ALIGNED(__aeabi_memclr);
