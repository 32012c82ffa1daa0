#include "guest.h"

/* Marsaglia's xorshift. */
uint32_t random32(void)
{
    static uint32_t state = 0x9e3779b9;
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    return state;
}
