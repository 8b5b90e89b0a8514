/* Has its own main, which acts before the runtime sees any flag, and never ends if given one. */
#include <stdio.h>
#include <unistd.h>

/* As in HsFFI.h, which only GHC's own include path has. */
void hs_init(int *argc, char ***argv);
void hs_exit(void);

int main(int argc, char **argv)
{
    (void)argv;
    FILE *starts = fopen("starts.txt", "a");
    if (starts) {
        fputs("started\n", starts);
        fclose(starts);
    }
    if (argc > 1) {
        for (;;)
            pause();
    }
    hs_init(NULL, NULL);
    hs_exit();
    return 0;
}
