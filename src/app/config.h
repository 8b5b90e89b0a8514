/* The YAML configuration. It shapes the view; it can never run a command or name a file to write.
 */
#ifndef HEAPTOP_APP_CONFIG_H
#define HEAPTOP_APP_CONFIG_H

#include "app/settings.h"

/* Budgets are always validated, but kept only with `keeps_budgets`. */
bool config_read(struct settings *settings, const char *name, struct str text, bool keeps_budgets,
                 struct buffer *error);
/* The user's file, the directory's, --config's and --check's, in that order. */
bool config_load_all(struct settings *settings, struct buffer *error);

#endif
