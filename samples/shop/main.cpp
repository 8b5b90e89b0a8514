#include "log.h"
#include "shop.h"

int main()
{
    log_line("open");
    charge("4000123412341234", with_tax(price_of("tea")));
}
