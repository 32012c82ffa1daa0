#include "power.h"

static const struct tk_power A9 = {.busy = 630e-3, .idle = 80e-3};
static const struct tk_power M3 = {.busy = 17e-3, .idle = 1e-3};
static constexpr double A9_CLOCK = 1200e6;
static constexpr double M3_CLOCK = 200e6;
static constexpr double DRAM_SELF_REFRESH = 1.3e-3;
static constexpr double IO = 5e-3;
static constexpr double BREAK_EVEN_WHEN_BUSY = 3.5;

static struct tk_power system_with(struct tk_power core, double dram_active)
{
    return (struct tk_power){.busy = core.busy + dram_active + IO, .idle = core.idle + DRAM_SELF_REFRESH + IO};
}

struct tk_power_model tk_power_calibrated(void)
{
    double slowdown = A9_CLOCK / M3_CLOCK;
    double longer = BREAK_EVEN_WHEN_BUSY * slowdown;
    /* Solves longer * (M3.busy + dram + IO) = A9.busy + dram + IO. */
    double dram = ((A9.busy - (longer * M3.busy)) / (longer - 1)) - IO;
    return (struct tk_power_model){system_with(A9, dram), system_with(M3, dram), slowdown, dram};
}

static double energy(struct tk_power power, double busy_time, double idle_time)
{
    return (power.busy * busy_time) + (power.idle * idle_time);
}

double tk_power_relative_energy(const struct tk_power_model *model, double overhead, double usage)
{
    return energy(model->offloaded, usage * overhead * model->slowdown, 1 - usage) /
           energy(model->native, usage, 1 - usage);
}

double tk_power_break_even(const struct tk_power_model *model, double usage)
{
    double left_for_work = energy(model->native, usage, 1 - usage) - energy(model->offloaded, 0, 1 - usage);
    return left_for_work / energy(model->offloaded, usage * model->slowdown, 0);
}
