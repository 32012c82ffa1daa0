/* Reports one point of the paper's Figure 3.7. An experiment's parameters arrive in the environment. */
#include "power.h"

#include <err.h>
#include <probe.h>
#include <stdio.h>
#include <stdlib.h>

enum { BAD_INPUT = 2 };

static double setting(const char *name, double least, double most)
{
    const char *text = getenv(name);
    if (!text)
        errx(BAD_INPUT, "%s is not set; give it under the experiment's params", name);
    char *end;
    double number = strtod(text, &end);
    if (*end || !(number >= least && number <= most))
        errx(BAD_INPUT, "%s must be a number from %g to %g, not \"%s\"", name, least, most, text);
    return number;
}

static void report(const char *name, double value, const char *unit)
{
    probe_metric_with(name, value, unit, PROBE_MODELLED);
    printf("%s: %.4g%s%s (modelled)\n", name, value, *unit ? " " : "", unit);
}

int main(void)
{
    double overhead = setting("dbt_overhead", 0.01, 1000);
    double usage = setting("core_usage_percent", 0.01, 100) / 100;
    struct tk_power_model model = tk_power_calibrated();
    report("relative_energy", tk_power_relative_energy(&model, overhead, usage), "");
    report("break_even_overhead", tk_power_break_even(&model, usage), "");
    report("dram_active_power", model.dram_active, "W");
}
