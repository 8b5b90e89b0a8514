#include "ghc/census/census.h"

#include <stdlib.h>

void heap_census_free(struct census *census)
{
    if (!census)
        return;
    free(census->bands);
    names_free(&census->texts);
    free(census);
}
