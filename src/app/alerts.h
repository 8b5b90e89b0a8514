/* While watching unattended: tells of each sure finding and each exceeded budget, once. */
#ifndef HEAPTOP_APP_ALERTS_H
#define HEAPTOP_APP_ALERTS_H
#include "app/hooks.h"
#include "app/settings.h"

/* Set the settings and the hooks' command, and zero the rest. */
struct alerts {
    const struct settings *settings;
    struct hooks hooks;
    struct names told;
};

void alerts_tell_of_findings(struct alerts *alerts, struct query *query);
/* For an exceeded limit. False if it had been told of already. */
bool alerts_tell_of_budget(struct alerts *alerts, const struct budget_line *line);
void alerts_free(struct alerts *alerts);

#endif
