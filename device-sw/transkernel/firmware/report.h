/* The translator's statistics, as the lab's traces and metrics. README.md lists them. Call these between runs. */
#ifndef TK_REPORT_H
#define TK_REPORT_H

#include <transkernel.h>

/* Sends a sample of each trace whose value has changed, or of every trace. */
void tk_report_samples(bool every);

/* `cold` is a copy of the statistics from between the two passes. */
void tk_report_metrics(const struct tk_statistics *cold);

/* To the run's log, with the number in hexadecimal in place of each #. */
void tk_log(const char *text, uint32_t number);

#endif
