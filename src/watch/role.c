#include "watch/role.h"

#include "base/system.h"

static const struct {
    const char *name;
    enum program_role role;
} tools[] = {
    {"cabal", PROGRAM_BUILD_TOOL},   {"stack", PROGRAM_BUILD_TOOL},
    {"setup", PROGRAM_BUILD_TOOL},   {"Setup", PROGRAM_BUILD_TOOL},
    {"ghcup", PROGRAM_BUILD_TOOL},   {"runghc", PROGRAM_BUILD_TOOL},
    {"ghc-pkg", PROGRAM_BUILD_TOOL}, {"hpack", PROGRAM_BUILD_TOOL},
    {"ghc", PROGRAM_COMPILER},       {"ghc-iserv", PROGRAM_COMPILER},
    {"haddock", PROGRAM_COMPILER},   {"hsc2hs", PROGRAM_COMPILER},
    {"alex", PROGRAM_COMPILER},      {"happy", PROGRAM_COMPILER},
    {"c2hs", PROGRAM_COMPILER},      {"hspec-discover", PROGRAM_COMPILER},
};

/* "ghc-9.4.8" is ghc. */
static bool is_named(struct str file, const char *name)
{
    return str_take(&file, name) &&
           (file.length == 0 || (str_take(&file, "-") && file.length > 0 && is_digit(file.at[0])));
}

enum program_role program_role(const char *path)
{
    const struct str file = path_base_name(path);
    if (str_starts(file, "Cabal-simple"))
        return PROGRAM_BUILD_TOOL;
    /* A project may itself be such a tool; but what builds it lives in these folders too. */
    const bool is_built_here = strstr(path, "/dist-newstyle/") || strstr(path, "/.stack-work/");
    if (is_built_here && !str_is_caseless(file, "setup"))
        return PROGRAM_USERS;
    for (size_t i = 0; i < COUNT_OF(tools); i++) {
        if (is_named(file, tools[i].name))
            return tools[i].role;
    }
    return PROGRAM_USERS;
}
