#include "watch/build/programs.h"

#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { HEAD_BYTES = 4096 };

static const char *const compilers[] = {"cc",     "c++",      "gcc",  "g++",  "gfortran",
                                        "clang",  "clang++",  "lean", "coqc", "rocq",
                                        "ocamlc", "ocamlopt", NULL};
static const char *const drivers[] = {
    "make",  "gmake",   "ninja",     "samu",       "cmake",  "lake", "dune",
    "sh",    "dash",    "bash",      "zsh",        "env",    "nice", "time",
    "xargs", "timeout", "ocamlfind", "ocamlbuild", "ccache", "opam", NULL};

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

struct plain_name program_plain_name(const char *path)
{
    struct plain_name name = {{0}};
    const char *slash = strrchr(path, '/');
    const char *base = slash ? slash + 1 : path;
    memcpy(name.text, base, strnlen(base, sizeof name.text - 1));
    char *dot = strrchr(name.text, '.');
    if (dot && (strcmp(dot, ".opt") == 0 || strcmp(dot, ".byte") == 0))
        *dot = '\0';
    char *dash = strrchr(name.text, '-');
    if (dash && dash[1] >= '0' && dash[1] <= '9')
        *dash = '\0';
    /* A target has at least two parts, which tells it from the "afl" of afl-gcc. */
    dash = strrchr(name.text, '-');
    if (dash && dash != strchr(name.text, '-') && is_among(dash + 1, compilers))
        memmove(name.text, dash + 1, strlen(dash));
    return name;
}

/* Leaves zeros after the file's end, and in the last byte. */
static void read_head(const char *path, char head[HEAD_BYTES])
{
    memset(head, 0, HEAD_BYTES);
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        return;
    if (read(fd, head, HEAD_BYTES - 1) < 0)
        head[0] = '\0';
    close(fd);
}

/* The dynamic loader that an executable names, or "". */
static const char *loader_of(const char head[HEAD_BYTES])
{
    ElfW(Ehdr) file;
    ElfW(Phdr) segment;
    memcpy(&file, head, sizeof file);
    if (memcmp(file.e_ident, ELFMAG, SELFMAG) != 0 || file.e_phentsize != sizeof segment ||
        file.e_phoff > HEAD_BYTES)
        return "";
    for (size_t i = 0, at = file.e_phoff; i < file.e_phnum && at + sizeof segment <= HEAD_BYTES;
         i++, at += sizeof segment) {
        memcpy(&segment, head + at, sizeof segment);
        if (segment.p_type == PT_INTERP && segment.p_offset < HEAD_BYTES)
            return head + segment.p_offset;
    }
    return "";
}

/* A static program would hand the library on to anything, and another C library may refuse it. */
static bool has_this_loader(const char head[HEAD_BYTES])
{
    char own[HEAD_BYTES];
    read_head("/proc/self/exe", own);
    return *loader_of(head) && strcmp(loader_of(head), loader_of(own)) == 0;
}

enum build_role build_role_of(const char *path)
{
    char head[HEAD_BYTES];
    char real[PATH_MAX];
    if (is_among(program_plain_name(path).text, compilers)) {
        /* ccache takes a compiler's name, and starts the real one only if it must. */
        if (!realpath(path, real) || strcmp(program_plain_name(real).text, "ccache") != 0)
            return BUILD_COMPILER;
        path = real;
    }
    read_head(path, head);
    if (head[0] == '#' && head[1] == '!') {
        const char *interpreter = head + 2 + strspn(head + 2, " \t");
        const size_t length = strcspn(interpreter, " \t\n");
        memcpy(real, interpreter, length);
        real[length] = '\0';
        path = real;
        read_head(path, head);
    }
    /* A static ninja does no harm, since it starts nothing but the shell. */
    if (strcmp(program_plain_name(path).text, "ninja") == 0 && !*loader_of(head))
        read_head("/bin/sh", head);
    return is_among(program_plain_name(path).text, drivers) && has_this_loader(head) ? BUILD_DRIVER
                                                                                     : BUILD_OTHER;
}
