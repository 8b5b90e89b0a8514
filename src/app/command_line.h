/* Reads the command line, and the configuration files that it outranks. */
#ifndef HEAPTOP_APP_COMMAND_LINE_H
#define HEAPTOP_APP_COMMAND_LINE_H

#include "app/settings.h"

bool command_line_read(struct settings *settings, int argc, char **argv, struct buffer *error);
void command_line_usage(struct buffer *text);
void command_line_help(struct buffer *text);

#endif
