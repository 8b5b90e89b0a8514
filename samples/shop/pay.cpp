#include "log.h"
#include "shop.h"

void charge(const char *card, int cents)
{
    log_line("charging " + std::to_string(cents) + " to " + card);
}
