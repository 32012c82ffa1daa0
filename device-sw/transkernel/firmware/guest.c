#include "guest.h"
#include "report.h"

#include <probe_firmware.h>

/* Linux's numbers for Arm's EABI. */
enum { CALL_EXIT = 1, CALL_WRITE = 4, CALL_EXIT_GROUP = 248, BAD_DESCRIPTOR = 9, BAD_ADDRESS = 14, NO_SUCH_CALL = 38 };
enum { SVC = 0x0f000000, NO_CONDITION = 0xf, MOST_LOGGED = 8 };

static uint8_t byte_of(struct tk_bytes bytes, uint32_t at)
{
    return at < bytes.size ? bytes.start[at] : 0;
}

void tk_guest_load(struct tk_guest *guest)
{
    for (uint32_t number = 0; number < TK_PACKAGE->segment_count; number++) {
        const struct tk_segment *segment = &TK_PACKAGE->segments[number];
        uint8_t *memory = (uint8_t *)segment->address;
        __builtin_memcpy(memory, segment->first.start, segment->first.size);
        __builtin_memset(memory + segment->first.size, 0, segment->size - segment->first.size);
    }
    *guest = (struct tk_guest){
        .context.r = {[13] = TK_GUEST_END, [15] = TK_PACKAGE->entry},
        .context.stack_start = TK_GUEST_STACK,
        .context.stack_end = TK_GUEST_END,
    };
}

static uint32_t write_output(struct tk_guest *guest, uint32_t descriptor, uint32_t address, uint32_t size)
{
    if (descriptor != 1 && descriptor != 2)
        return (uint32_t)-BAD_DESCRIPTOR;
    if (address < TK_GUEST_START || address > TK_GUEST_END || size > TK_GUEST_END - address)
        return (uint32_t)-BAD_ADDRESS;
    struct tk_bytes native = TK_PACKAGE->output;
    for (const uint8_t *byte = (const uint8_t *)address, *end = byte + size; byte < end; byte++, guest->written++) {
        guest->wrong_output += guest->written >= native.size || *byte != native.start[guest->written];
        if (guest->prints)
            probe_print((char[]){(char)*byte, '\0'});
    }
    return size;
}

enum tk_call tk_guest_call(struct tk_guest *guest)
{
    uint32_t *r = guest->context.r;
    uint32_t instruction = *(const uint32_t *)r[15];
    if ((instruction & SVC) != SVC || instruction >> 28 == NO_CONDITION)
        return TK_CALL_NONE;
    if (r[7] == CALL_EXIT || r[7] == CALL_EXIT_GROUP)
        return TK_CALL_EXIT;
    r[0] = r[7] == CALL_WRITE ? write_output(guest, r[0], r[1], r[2]) : (uint32_t)-NO_SUCH_CALL;
    r[15] += 4;
    return TK_CALL_SERVED;
}

/* `what` has a # for `which`. */
static void compare(uint32_t *mismatches, const char *what, uint32_t which, uint64_t translated, uint64_t native)
{
    if (translated == native || ++*mismatches > MOST_LOGGED)
        return;
    tk_log(what, which);
    tk_log(" is # translated", (uint32_t)translated);
    tk_log(", and # native\n", (uint32_t)native);
}

uint32_t tk_guest_mismatches(const struct tk_guest *guest, uint64_t instructions)
{
    uint32_t count = 0;
    for (uint32_t number = 0; number < 16; number++)
        compare(&count, "mismatch: register #", number, guest->context.r[number], TK_PACKAGE->r[number]);
    compare(&count, "mismatch: APSR", 0, guest->context.apsr, TK_PACKAGE->apsr);
    compare(&count, "mismatch: the count of instructions", 0, instructions, TK_PACKAGE->instructions);
    compare(&count, "mismatch: the output's size", 0, guest->written, TK_PACKAGE->output.size);
    for (uint32_t number = 0; number < TK_PACKAGE->segment_count; number++) {
        const struct tk_segment *segment = &TK_PACKAGE->segments[number];
        const uint8_t *memory = (const uint8_t *)segment->address;
        struct tk_bytes native = segment->flags & TK_SEGMENT_WRITABLE ? segment->last : segment->first;
        for (uint32_t at = 0; at < segment->size; at++)
            if (memory[at] != byte_of(native, at))
                compare(&count, "mismatch: the byte at #", segment->address + at, memory[at], byte_of(native, at));
    }
    if (guest->wrong_output)
        tk_log("mismatch: # bytes of output\n", guest->wrong_output);
    return count + guest->wrong_output;
}
