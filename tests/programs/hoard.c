/* Leaks a block of 100,000 bytes for each line of its input, and echoes the line. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BLOCK_BYTES = 100000, CHURN = 20000, STATUS = 7 };

static void *volatile last;

static void keep(void)
{
    void *block = malloc(BLOCK_BYTES);
    last = block ? memset(block, 1, BLOCK_BYTES) : NULL;
}

/* Enough events to fill heaptrack's buffers, and in a few hundred lines every pipe. */
static void churn(void)
{
    for (int i = 0; i < CHURN; i++) {
        last = malloc(1);
        free(last);
    }
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        printf("[%s]", argv[i]);
    for (char line[80]; fgets(line, sizeof line, stdin);) {
        keep();
        churn();
        fputs(line, stdout);
        fflush(stdout);
    }
    fputs("complaint\n", stderr);
    return STATUS;
}
