#include "report.h"

#include <probe_firmware.h>
#include <rules/rules.h>

/* The bounds of the translator's code and constants, from translator.ld. */
extern const char tk_translator[], tk_translator_end[];

static const char INSTRUCTIONS[] = "instructions";

#define FIGURE(name, field, unit) {name, unit, offsetof(struct tk_statistics, field)}

/* Each is a trace of its total so far. All but the first two are also a metric of the total over both passes. */
static const struct figure {
    const char *name, *unit;
    size_t offset;
} FIGURES[] = {
    FIGURE("guest_instructions", guest_instructions, INSTRUCTIONS),
    FIGURE("host_instructions", host_instructions, INSTRUCTIONS),
    FIGURE("translation_instructions", translation_instructions, INSTRUCTIONS),
    FIGURE("blocks", blocks, ""),
    FIGURE("guest_bytes", guest_bytes, "B"),
    FIGURE("code_bytes", code_bytes, "B"),
    FIGURE("flushes", flushes, ""),
    FIGURE("fallbacks", fallbacks, ""),
    FIGURE("rules.identity", rules[TK_RULE_IDENTITY], ""),
    FIGURE("rules.side_effect", rules[TK_RULE_SIDE_EFFECT], ""),
    FIGURE("rules.constant", rules[TK_RULE_CONSTANT], ""),
    FIGURE("rules.shift", rules[TK_RULE_SHIFT], ""),
    FIGURE("rules.no_counterpart", rules[TK_RULE_NO_COUNTERPART], ""),
    FIGURE("rules.register", rules[TK_RULE_REGISTER], ""),
    FIGURE("exits.chain", services[TK_SERVICE_CHAIN], ""),
    FIGURE("exits.lookup", services[TK_SERVICE_LOOKUP], ""),
    FIGURE("exits.return", services[TK_SERVICE_RETURN], ""),
    FIGURE("exits.unsupported", exits[TK_EXIT_UNSUPPORTED], ""),
    FIGURE("exits.fuel", exits[TK_EXIT_FUEL], ""),
};
enum { PER_PASS = 2, FIGURE_COUNT = sizeof FIGURES / sizeof *FIGURES };

static uint64_t value_of(const struct figure *figure, const struct tk_statistics *statistics)
{
    return *(const uint64_t *)((const char *)statistics + figure->offset);
}

/* For each guest instruction translated so far. */
static double translation_cost(const struct tk_statistics *statistics)
{
    return 4 * (double)statistics->translation_instructions / (double)statistics->guest_bytes;
}

void tk_report_samples(bool every)
{
    static struct tk_statistics last;
    const struct tk_statistics *now = tk_statistics();
    uint64_t guest = now->guest_instructions - last.guest_instructions;
    if (guest)
        probe_sample("overhead", (double)(now->host_instructions - last.host_instructions) / (double)guest, "");
    if (now->guest_bytes && (every || now->translation_instructions != last.translation_instructions))
        probe_sample("translation_cost", translation_cost(now), INSTRUCTIONS);
    for (const struct figure *figure = FIGURES; figure < FIGURES + FIGURE_COUNT; figure++)
        if (every || value_of(figure, now) != value_of(figure, &last))
            probe_sample(figure->name, (double)value_of(figure, now), figure->unit);
    last = *now;
    probe_flush();
}

void tk_report_metrics(const struct tk_statistics *cold)
{
    const struct tk_statistics *now = tk_statistics();
    double guest = (double)(now->guest_instructions - cold->guest_instructions);
    double host = (double)(now->host_instructions - cold->host_instructions);
    double cold_host = (double)(cold->host_instructions + cold->translation_instructions);
    probe_metric("guest_instructions", guest, INSTRUCTIONS);
    probe_metric("host_instructions", host, INSTRUCTIONS);
    probe_metric("overhead", host / guest, "");
    probe_metric("cold_overhead", cold_host / (double)cold->guest_instructions, "");
    probe_metric("warm_translation_instructions",
                 (double)(now->translation_instructions - cold->translation_instructions), INSTRUCTIONS);
    for (const struct figure *figure = FIGURES + PER_PASS; figure < FIGURES + FIGURE_COUNT; figure++)
        probe_metric(figure->name, (double)value_of(figure, now), figure->unit);
    probe_metric("translation_cost", translation_cost(now), INSTRUCTIONS);
    probe_metric("code_growth", (double)now->code_bytes / (double)now->guest_bytes, "");
    probe_metric("translator_bytes", (double)((uintptr_t)tk_translator_end - (uintptr_t)tk_translator), "B");
}

void tk_log(const char *text, uint32_t number)
{
    char digits[] = "0x00000000";
    for (char *digit = digits + sizeof digits - 2; number; number >>= 4)
        *digit-- = "0123456789abcdef"[number & 0xf];
    for (; *text; text++)
        probe_print(*text == '#' ? digits : (char[]){*text, '\0'});
}
