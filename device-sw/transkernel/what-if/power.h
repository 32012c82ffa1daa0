/* The paper's power model of an OMAP4460 (section 3.7.4 and Table 3.6): two cores, DRAM and IO.
 *
 * Pure functions, in watts and hertz. Nothing here is measured.
 */
#ifndef TK_POWER_H
#define TK_POWER_H

/* The whole system's power while one core runs a phase and the other is off. */
struct tk_power {
    double busy, idle;
};

struct tk_power_model {
    struct tk_power native, offloaded;
    double slowdown;    /* The length of a Cortex-M3's cycle, in those of the Cortex-A9. */
    double dram_active; /* Part of both `busy` figures. */
};

/* The paper gives no active power for DRAM. This has the one at which its break-even overhead of 3.5 comes out for a
 * core that is always busy, so that figure is an input and not a result. */
struct tk_power_model tk_power_calibrated(void);

/* Offloaded energy over native energy. `overhead` is the M3's cycles for each of the A9's, and `usage` the share of
 * the native phase, above 0 and up to 1, in which the A9 is busy. Waits take equally long on both. */
double tk_power_relative_energy(const struct tk_power_model *model, double overhead, double usage);

/* The overhead at which that is 1. */
double tk_power_break_even(const struct tk_power_model *model, double usage);

#endif
