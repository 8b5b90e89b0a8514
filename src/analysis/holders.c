#include "analysis/holders.h"

void holders_find(const struct evidence *evidence, struct finding *finding)
{
    (void)evidence;
    finding->holder_count = 0;
}
