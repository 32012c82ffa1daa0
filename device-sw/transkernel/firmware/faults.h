#ifndef TK_FAULTS_H
#define TK_FAULTS_H

/* Leads faults to the translator, and those that are not the guest's on to the board's handler. Forbids executing the
 * guest's memory. */
void tk_faults_start(void);

#endif
