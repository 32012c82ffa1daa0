/* The packed guest: its memory, its system calls, and how it compares with the native run. */
#ifndef TK_FIRMWARE_GUEST_H
#define TK_FIRMWARE_GUEST_H

#include "package.h"

struct tk_guest {
    struct tk_context context;
    bool prints; /* its output goes to the log */
    uint32_t written;
    uint32_t wrong_output; /* bytes */
};

enum tk_call { TK_CALL_SERVED, TK_CALL_EXIT, TK_CALL_NONE };

/* Sets memory and registers as they are at the guest's start. Its context must not be attached. */
void tk_guest_load(struct tk_guest *guest);

/* After TK_EXIT_UNSUPPORTED. It serves the same calls as tool/transkernel/process.py. */
enum tk_call tk_guest_call(struct tk_guest *guest);

/* After tk_fall_back at the guest's exit: the registers, flags, bytes of memory and of output that differ from the
 * native run's, and 1 more if the count of instructions does. It logs the first few. */
uint32_t tk_guest_mismatches(const struct tk_guest *guest, uint64_t instructions);

#endif
