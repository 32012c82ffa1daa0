#include "gates.h"

#include "cache.h"
#include "engine.h"

static_assert(offsetof(struct tk_passage, gate) == 8 && offsetof(struct tk_passage, registers) == 16);
static_assert(offsetof(struct tk_context, r) == 0 && offsetof(struct tk_context, apsr) == 64);
static_assert(TK_GATE_CHAIN == 0 && TK_GATE_UNSUPPORTED == 1 && TK_GATE_COUNT == 2 && TK_GATE_JUMP == 3);

enum : uint32_t { FRAME_PC = 6, FRAME_XPSR = 7, XPSR_THUMB = 1U << 24, XPSR_IT = 0x0600fc00 };

struct tk_passage tk_passage;

void tk_gate_chain(void);
void tk_gate_unsupported(void);
void tk_gate_count(void);
void tk_gate_jump(void);
void tk_gate_leave(void);

#define FUNCTION(name) ".global " #name "\n.type " #name ", %function\n.thumb_func\n" #name ":\n"

/* Until the flags are saved, only instructions that keep them may be used: hence the wide forms and cbz. */
__asm__(".pushsection .text.tk_gates, \"ax\", %progbits\n"
        ".syntax unified\n.thumb\n.balign 4\n"

        FUNCTION(tk_enter)
        "push {r3-r11, lr}\n"
        "ldr r1, =tk_passage\n ldr r1, [r1, #16]\n"
        "ldrd r2, lr, [r1, #52]\n msr psp, r2\n"
        "mrs r2, control\n orr r2, r2, #2\n msr control, r2\n isb\n"
        "orr r0, r0, #1\n push {r0}\n"
        "ldr r2, [r1, #64]\n msr apsr_nzcvq, r2\n"
        "ldm r1, {r0-r12}\n pop {pc}\n"

        /* The call is followed by the stretch's length in 16 bits and its guest address in 32. */
        FUNCTION(tk_gate_count)
        "push {r0-r3}\n ldr r0, =tk_passage\n ldrd r1, r2, [r0]\n"
        "lsr.w r3, r1, #31\n cbnz r3, 1f\n"
        "ldrh r3, [lr, #-1]\n sub.w r1, r1, r3\n add.w r2, r2, #1\n strd r1, r2, [r0]\n"
        "pop {r0-r3}\n add.w lr, lr, #6\n bx lr\n"
        "1: pop {r0-r3}\n push {r0, r1}\n mov.w r1, #2\n b 2f\n"

        FUNCTION(tk_gate_unsupported)
        "push {r0, r1}\n mov.w r1, #1\n b 2f\n"

        FUNCTION(tk_gate_chain)
        "push {r0, r1}\n mov.w r1, #0\n"
        "2: ldr r0, =tk_passage\n strd r1, lr, [r0, #8]\n ldr lr, [sp, #8]\n b 4f\n"

        FUNCTION(tk_gate_jump)
        "push {r0-r4, r12, lr}\n mrs r4, apsr\n"
        "ldr r0, [sp, #28]\n bl tk_cache_lookup\n"
        "msr apsr_nzcvq, r4\n cbz r0, 3f\n"
        "str r0, [sp, #28]\n pop {r0-r4, r12, lr}\n pop {pc}\n"
        "3: ldr r0, =tk_passage\n mov.w r1, #3\n ldr r2, [sp, #28]\n strd r1, r2, [r0, #8]\n"
        "pop {r0-r4, r12, lr}\n add sp, #4\n"

        /* The gate and its argument are set, and nothing is pushed. */
        FUNCTION(tk_gate_leave)
        "push {r0-r2}\n ldr r0, =tk_passage\n"
        "4: ldr r0, [r0, #16]\n add.w r1, r0, #8\n stm r1, {r2-r12}\n"
        "pop {r2-r4}\n strd r2, r3, [r0]\n"
        "mov r2, sp\n strd r2, lr, [r0, #52]\n"
        "mrs r2, apsr\n and r2, r2, #0xf8000000\n str r2, [r0, #64]\n"
        "mrs r2, control\n bic r2, r2, #2\n msr control, r2\n isb\n"
        "pop {r3-r11, pc}\n"

        FUNCTION(tk_fault_handler)
        "tst lr, #4\n beq 5f\n"
        "push {r4, lr}\n mrs r0, psp\n bl tk_fault\n pop {r4, lr}\n"
        "cbz r0, 5f\n bx lr\n"
        "5: b tk_foreign_fault\n"

        ".ltorg\n.popsection");

uint32_t tk_gate_address(enum tk_gate gate)
{
    static void (*const GATES[TK_GATES])(void) = {tk_gate_chain, tk_gate_unsupported, tk_gate_count, tk_gate_jump};
    return (uint32_t)(uintptr_t)GATES[gate];
}

/* Tells a branch to Thumb code outside every text range from a bad access. MMFSR's IACCVIOL stays set until cleared. */
static bool fetch_was_forbidden(void)
{
    volatile uint8_t *status = (volatile uint8_t *)0xE000ED28;
    uint8_t forbidden = *status & 1U;
    *status = forbidden;
    return forbidden;
}

bool tk_fault(uint32_t frame[8])
{
    if (!tk_passage.registers)
        return false;
    bool thumb = frame[FRAME_XPSR] & XPSR_THUMB;
    uint32_t address = frame[FRAME_PC];
    uint32_t host = 0;
    if (!fetch_was_forbidden() && thumb && !tk_text_at(address)) {
        tk_passage.gate = TK_GATE_FAULT;
        tk_passage.argument = address;
    } else {
        tk_engine.statistics.services[TK_SERVICE_RETURN]++;
        const struct tk_cell *label = thumb ? nullptr : tk_cache_label(address);
        host = label ? label->host : 0;
        tk_passage.gate = TK_GATE_JUMP;
        tk_passage.argument = address | thumb;
    }
    frame[FRAME_PC] = host ? host : (uint32_t)(uintptr_t)tk_gate_leave & ~1U;
    frame[FRAME_XPSR] = (frame[FRAME_XPSR] & ~XPSR_IT) | XPSR_THUMB;
    return true;
}
