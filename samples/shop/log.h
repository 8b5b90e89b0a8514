#pragma once
#include <cstdio>
#include <regex>
#include <string>

// Card numbers must not reach the log.
inline void log_line(const std::string &text)
{
    static const std::regex card("[0-9]{12}([0-9]{4})");
    std::puts(std::regex_replace(text, card, "****$1").c_str());
}
