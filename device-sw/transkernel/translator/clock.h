/* Runs translated code, and shares the M3's instructions out between the guest, translation and nobody. */
#ifndef TK_CLOCK_H
#define TK_CLOCK_H

#include <transkernel.h>

/* Measures what readings, counters and exits for fuel cost. The cache must be empty, and stays so. */
void tk_calibrate(void);

/* Adds the instructions since the last reading to `account`, or with TK_UNCOUNTED to none. */
void tk_charge(uint64_t *account);
extern uint64_t tk_uncounted;
#define TK_UNCOUNTED (&tk_uncounted)

/* Charges `account`, and runs `host` until it leaves by a gate, on `*fuel`. That goes to the guest's accounts. */
void tk_pass(struct tk_context *registers, uint32_t host, int32_t *fuel, uint64_t *account);

#endif
