/* Everything that is subtracted is measured once, on the very path that it later takes. So the code between two
 * readings has no branch that depends on `counting` or on the fuel. */
#include "clock.h"

#include "layout.h"

uint64_t tk_uncounted;

static struct clock {
    uint32_t (*read)(void);
    uint32_t last;
    uint32_t reading, counter; /* costs */
    uint32_t refunds[TK_GATE_FAULT + 1];
} clock;

static uint32_t no_clock(void)
{
    return 0;
}

[[gnu::noinline]] void tk_charge(uint64_t *account)
{
    uint32_t now = clock.read();
    *account += now - clock.last - clock.reading;
    clock.last = now;
}

[[gnu::noinline]] void tk_pass(struct tk_context *registers, uint32_t host, int32_t *fuel, uint64_t *account)
{
    struct tk_statistics *statistics = &tk_engine.statistics;
    int32_t before = *fuel - 1;
    tk_passage = (struct tk_passage){.fuel = before, .registers = registers};
    tk_charge(account);
    tk_enter(host);
    tk_charge(&statistics->host_instructions);
    tk_passage.registers = nullptr;
    *fuel = tk_passage.fuel + 1;
    statistics->guest_instructions += (uint32_t)before - (uint32_t)tk_passage.fuel;
    statistics->stretches += tk_passage.stretches;
    statistics->host_instructions -= ((uint64_t)tk_passage.stretches * clock.counter) + clock.refunds[tk_passage.gate];
}

static uint32_t cost_of(uint32_t host, int32_t fuel)
{
    uint32_t stack[TK_BELOW_STACK / 4];
    struct tk_context registers = {.r[TK_SP] = tk_address(stack) + sizeof stack};
    tk_engine.statistics.host_instructions = 0;
    tk_pass(&registers, host, &fuel, TK_UNCOUNTED);
    return (uint32_t)tk_engine.statistics.host_instructions;
}

void tk_calibrate(void)
{
    clock = (struct clock){.read = tk_engine.config.clock ? tk_engine.config.clock : no_clock};
    if (!tk_engine.config.clock)
        return;
    tk_charge(TK_UNCOUNTED);
    uint32_t first = clock.last;
    tk_charge(TK_UNCOUNTED);
    clock.reading = clock.last - first;
    if (!tk_engine.config.counting)
        return;

    /* Of two counters in a row, the first stops without fuel, and the second with fuel for one. */
    struct tk_code code = tk_cache_open();
    uint32_t host = tk_address(code.at);
    tk_emit_counter(&code, 0, 1);
    tk_emit_counter(&code, 0, 1);
    __asm__ volatile("dsb\n\tisb" : : : "memory");
    uint32_t stop = cost_of(host, 0);
    clock.counter = cost_of(host, 1) - stop;
    clock.refunds[TK_GATE_COUNT] = stop;
    tk_engine.statistics = (struct tk_statistics){.cache_bytes = tk_engine.statistics.cache_bytes};
}
