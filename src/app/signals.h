/* Signals as events of the one loop, through a pipe. */
#ifndef HEAPTOP_APP_SIGNALS_H
#define HEAPTOP_APP_SIGNALS_H

#include <stdbool.h>

/* A closed pipe or a full quota becomes an error that can be reported. */
void signals_start(void);
void signals_catch(int signal);
/* How long heaptop may outlive a caught request to end; zero, as at first, for no limit. */
void signals_set_deadline(int seconds);
/* As SIGHUP is under nohup. */
bool signals_ignores(int signal);
/* From now on the signal removes unfinished outputs and ends heaptop. */
void signals_die_of(int signal);
int signals_descriptor(void);
/* Whether it has come since the last call. */
bool signals_take(int signal);
/* Acts as if the signal had never been caught. */
void signals_pass_on(int signal);

#endif
