/* The translator's embedder in Unicorn. tool/transkernel/m3_translator.py calls these functions, and those of
 * transkernel.h, by their symbols. It needs no start-up code, since the emulator loads its data in place. */
#include "../translator/rules/rules.h" /* for the names of the classes, which the tool reads */
#include <transkernel.h>

/* One run of a guest: its state before, and then after. */
struct emulated_run {
    uint32_t r[16];
    uint32_t apsr, stack_end;
    int32_t fuel;    /* of each slice */
    uint32_t slices; /* the run ends when this many have spent their fuel, or at any other exit */
    uint32_t flush;  /* whether to flush the cache between slices */
    enum tk_exit exit;
};

// NOLINTBEGIN(misc-use-internal-linkage): the emulator finds them by their symbols
extern char emulated_stack_end[];
struct tk_context emulated_context;

/* Each call from Python returns here. */
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): it is the entry point that linkers expect
[[gnu::naked]] void _start(void)
{
    __asm__("bkpt 0");
}

[[gnu::naked]] void tk_foreign_fault(void)
{
    __asm__("bkpt 1");
}

[[gnu::used, gnu::section(".vectors")]] static const struct {
    void *stack;
    void (*handlers[6])(void);
} vectors = {
    emulated_stack_end,
    {_start, tk_foreign_fault, tk_fault_handler, tk_fault_handler, tk_fault_handler, tk_fault_handler},
};

uint32_t emulated_clock(void)
{
    return *(volatile uint32_t *)0xE0001004; /* DWT_CYCCNT, which here counts instructions */
}

/* Each run ends in a fallback. One call makes many, because a call from Python costs as much as a dozen of them. */
void emulated_run_each(struct emulated_run *runs, uint32_t count)
{
    struct tk_context *context = &emulated_context;
    for (struct emulated_run *run = runs; run < runs + count; run++) {
        for (unsigned number = 0; number < 16; number++)
            context->r[number] = run->r[number];
        context->apsr = run->apsr;
        context->stack_end = run->stack_end;
        __asm__ volatile("clrex");
        for (uint32_t slice = 1;; slice++) {
            context->fuel = run->fuel;
            run->exit = tk_run(context);
            if (run->exit != TK_EXIT_FUEL || slice >= run->slices)
                break;
            if (run->flush)
                tk_flush();
        }
        tk_fall_back();
        for (unsigned number = 0; number < 16; number++)
            run->r[number] = context->r[number];
        run->apsr = context->apsr;
    }
}
// NOLINTEND(misc-use-internal-linkage)
