/* The guest's processor as TK_BASELINE keeps it: in memory, with a word for each flag. */
#ifndef TK_BASELINE_STATE_H
#define TK_BASELINE_STATE_H

#include "../rules/rules.h"

/* Words 0 to 14 are the registers. The flags' forms are those that cost least to produce. */
enum : uint8_t {
    TK_WORD_N = 15, /* bit 31 */
    TK_WORD_Z,      /* Z is set if this is 0 */
    TK_WORD_C,      /* 0 or 1 */
    TK_WORD_V,      /* bit 31 */
    TK_WORD_Q,      /* bit 27, and zeros */
    TK_GUEST_WORDS,
};

/* The rest are for values that find no host register. */
enum : uint8_t { TK_STATE_WORDS = TK_GUEST_WORDS + 32 };

enum : uint32_t { TK_APSR_Q = 1U << 27 };

struct tk_baseline_state {
    uint32_t words[TK_STATE_WORDS];
    struct tk_rule_state rules;
};

extern struct tk_baseline_state tk_baseline_state;

#endif
