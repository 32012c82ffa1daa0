/* What the rules for multiplies and media instructions share. */
#ifndef TK_MEDIA_H
#define TK_MEDIA_H

#include "rules.h"

/* Calls `emit` with the rule's instruction, in which a scratch stands for SP. Three more are left. */
void tk_media_without_sp(struct tk_rule *rule, void (*emit)(struct tk_rule *, const struct tk_instruction *));

/* An instruction as translated code hands it to tk_media_compute. Registers are places in `saved`. */
union tk_media_request {
    uint32_t word;
    struct {
        uint32_t operation : 8, rd : 4, rn : 4, rm : 4, ra : 4;
        uint32_t is_signed : 1;
        /* TK_PARALLEL: bits 21-20 and 7-5 of the word. TK_EXTEND16: the rotation. TK_SATURATE16: the width. */
        uint32_t detail : 7;
    };
};

enum : uint8_t { TK_MEDIA_SAVED = 14, TK_MEDIA_ABSENT = 15 };

/* Does an operation that an M3 lacks on r0-r12 and LR in `saved`, with GE in `status`. Returns `flags`, an APSR, with
 * Q set if it saturated. Runs under the guest's SP, so it calls nothing deep. */
uint32_t tk_media_compute(uint32_t saved[TK_MEDIA_SAVED], uint32_t request, uint32_t flags, uint32_t *status);

#endif
