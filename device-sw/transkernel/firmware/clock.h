/* Counts instructions with the board's timer. Under QEMU's -icount, each instruction takes the same time. */
#ifndef TK_CLOCK_H
#define TK_CLOCK_H

#include <stdint.h>

/* Finds that time, and turns the board's one interrupt off, which would be counted. False if no exact count can be
 * had: on real hardware, without -icount, or with a shift under 7. */
[[nodiscard]] bool tk_clock_start(void);

/* For tk_config.clock. Read it at least every 171 s of the board's time. */
uint32_t tk_clock(void);

#endif
