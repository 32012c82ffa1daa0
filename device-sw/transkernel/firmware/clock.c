#include "clock.h"

#include <mps2.h>

#define NVIC_DISABLE (*(volatile uint32_t *)0xe000e180)

/* An instruction takes 2^shift ns. The difference of two readings is off by under a tick, so it rounds to the true
 * count when a tick is under half an instruction. */
enum { TICK_NANOSECONDS = 1000000000 / MPS2_TICKS_PER_SECOND, LEAST_SHIFT = 7, MOST_SHIFT = 10 };
static_assert(2 * TICK_NANOSECONDS < 1 << LEAST_SHIFT);

static uint32_t shift, last, instructions;

/* It has no branch, so that each call takes the same number of instructions. */
[[gnu::noinline]] uint32_t tk_clock(void)
{
    uint32_t now = mps2_ticks();
    uint64_t scaled = (uint64_t)(now - last) * ((uint32_t)TICK_NANOSECONDS << (MOST_SHIFT - shift));
    last = now;
    instructions += (uint32_t)((scaled + (1U << (MOST_SHIFT - 1))) >> MOST_SHIFT);
    return instructions;
}

/* Two instructions a turn, and some that do not depend on `turns`. */
[[gnu::noinline]] static uint32_t time_loop(uint32_t turns)
{
    uint32_t start = tk_clock();
    __asm__ volatile("1: subs %0, #1\n\tbne 1b" : "+r"(turns) : : "cc", "memory");
    return tk_clock() - start;
}

static bool is_exact(void)
{
    uint32_t least = time_loop(1);
    for (uint32_t more = 1; more < 10000; more *= 3)
        if (time_loop(1 + more) != least + (2 * more))
            return false;
    return true;
}

bool tk_clock_start(void)
{
    NVIC_DISABLE = UINT32_MAX;
    for (shift = LEAST_SHIFT; shift <= MOST_SHIFT; shift++)
        if (is_exact())
            return true;
    return false;
}
