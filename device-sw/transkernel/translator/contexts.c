/* The guest's threads, and the return addresses that they hold: flushes pin them, and fallbacks rewrite them. */
#include "cache.h"
#include "engine.h"

void tk_attach(struct tk_context *context)
{
    for (const struct tk_context *other = tk_engine.contexts; other; other = other->next)
        if (other == context)
            return;
    context->resume.host = 0;
    context->next = tk_engine.contexts;
    tk_engine.contexts = context;
}

void tk_detach(struct tk_context *context)
{
    for (struct tk_context **link = &tk_engine.contexts; *link; link = &(*link)->next)
        if (*link == context) {
            *link = context->next;
            return;
        }
}

static void visit_range(void (*visit)(uint32_t *word), uint32_t start, uint32_t end)
{
    for (uint32_t address = (start + 3) & ~3U; address >= start && address < end && end - address >= 4; address += 4)
        visit(tk_pointer(address));
}

static void visit_roots(void (*visit)(uint32_t *word))
{
    if (tk_engine.config.mode != TK_FULL)
        return;
    for (struct tk_context *context = tk_engine.contexts; context; context = context->next) {
        uint32_t top = context->r[TK_SP];
        visit_range(visit, top < context->stack_start ? context->stack_start : top, context->stack_end);
        for (int number = 0; number <= TK_PC; number++)
            visit(&context->r[number]);
    }
    for (uint32_t index = 0; index < tk_engine.config.root_count; index++)
        visit_range(visit, tk_engine.config.roots[index].start, tk_engine.config.roots[index].end);
}

static void keep(uint32_t *word) // NOLINT(readability-non-const-parameter): it is a visitor
{
    tk_cache_keep(*word);
}

static void rewrite(uint32_t *word)
{
    const struct tk_cell *cell = tk_cache_return(*word);
    if (cell) {
        *word = cell->guest;
        tk_engine.statistics.rewritten++;
    }
}

void tk_flush(void)
{
    visit_roots(keep);
    tk_cache_empty();
    for (struct tk_context *context = tk_engine.contexts; context; context = context->next)
        context->resume.host = 0;
    tk_engine.statistics.flushes++;
}

void tk_fall_back(void)
{
    visit_roots(rewrite);
    tk_engine.statistics.fallbacks++;
}

uint32_t tk_guest_address(uint32_t value)
{
    const struct tk_cell *cell = tk_cache_return(value);
    return cell ? cell->guest : value;
}
