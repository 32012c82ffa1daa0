#include "state.h"

#include "../block.h"

struct tk_baseline_state tk_baseline_state;

void *tk_baseline_load(struct tk_context *context)
{
    uint32_t *words = tk_baseline_state.words;
    for (unsigned n = 0; n < TK_PC; n++)
        words[n] = context->r[n];
    words[TK_WORD_N] = context->apsr;
    words[TK_WORD_Z] = ~context->apsr & 1U << 30;
    words[TK_WORD_C] = context->apsr >> 29 & 1;
    words[TK_WORD_V] = context->apsr << 3;
    words[TK_WORD_Q] = context->apsr & TK_APSR_Q;
    tk_baseline_state.rules.status = context->apsr & (TK_APSR_Q - 1);
    return words;
}

void tk_baseline_store(struct tk_context *context)
{
    const uint32_t *words = tk_baseline_state.words;
    for (unsigned n = 0; n < TK_PC; n++)
        context->r[n] = words[n];
    context->apsr = (words[TK_WORD_N] & 1U << 31) | (uint32_t)!words[TK_WORD_Z] << 30 | words[TK_WORD_C] << 29 |
                    words[TK_WORD_V] >> 31 << 28 | words[TK_WORD_Q] | tk_baseline_state.rules.status;
}
