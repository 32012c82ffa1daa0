/* The registers are those of the ARMv7-M Architecture Reference Manual, B3.2 and B3.5. */
#include "faults.h"
#include "package.h"

struct mpu {
    uint32_t type, control, region, base, attributes;
};

#define VECTOR_TABLE (*(const uintptr_t *volatile *)0xe000ed08)
#define MPU ((volatile struct mpu *)0xe000ed90)

enum { HARD_FAULT = 3, USAGE_FAULT = 6, VECTORS = 48 };
enum { MPU_ON = 1, MPU_DEFAULT_MAP = 4 };
enum { REGION_ON = 1, REGION_16_MIB = 23 << 1, REGION_RAM = 3 << 16, REGION_OPEN = 3 << 24, NEVER_EXECUTE = 1 << 28 };
static_assert(TK_GUEST_END - TK_GUEST_START == 16 << 20);

[[gnu::used, maybe_unused]] static uintptr_t board_handler; /* Only assembly reads it. */

[[gnu::naked]] void tk_foreign_fault(void)
{
    __asm__ volatile("movw r0, :lower16:board_handler\n\tmovt r0, :upper16:board_handler\n\tldr pc, [r0]");
}

void tk_faults_start(void)
{
    alignas(256) static uintptr_t vectors[VECTORS];
    const uintptr_t *board = VECTOR_TABLE;
    for (int number = 0; number < VECTORS; number++)
        vectors[number] = number >= HARD_FAULT && number <= USAGE_FAULT ? (uintptr_t)tk_fault_handler : board[number];
    board_handler = board[HARD_FAULT];
    VECTOR_TABLE = vectors;

    MPU->region = 0;
    MPU->base = TK_GUEST_START;
    MPU->attributes = REGION_ON | REGION_16_MIB | REGION_RAM | REGION_OPEN | NEVER_EXECUTE;
    MPU->control = MPU_ON | MPU_DEFAULT_MAP;
    __asm__ volatile("dsb\n\tisb" : : : "memory");
}
