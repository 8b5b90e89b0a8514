#include "log.h"
#include "shop.h"

int price_of(const char *item)
{
    log_line(std::string("adding ") + item);
    return *item == 't' ? 450 : 300;
}
