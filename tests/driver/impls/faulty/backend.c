/* A file PROGRAM.fault holds "FAULT WORD". The fault strikes where the command line has WORD,
   or with !WORD where it does not. */
#include "../../../../impls/duff/frames.c" // NOLINT(bugprone-suspicious-include): it is wrapped

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char fault[32];

static size_t read_into(char *text, size_t size, const char *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    size_t length = fread(text, 1, size - 1, file);
    fclose(file);
    return length;
}

/* Beside the program, of which this may be one layout. */
static void name_file(char *path, size_t size, const char *ending) {
    const char *own = program_invocation_name, *layout = strstr(own, ".layouts/");
    snprintf(path, size, "%.*s.%s", (int)(layout ? layout - own : (long)strlen(own)), own, ending);
}

__attribute__((constructor)) static void choose_fault(void) {
    char path[PATH_MAX], planted[128] = "", word[64] = "", command[2 * PATH_MAX];
    name_file(path, sizeof path, "fault");
    if (!read_into(planted, sizeof planted, path) || sscanf(planted, "%31s %63s", fault, word) < 1)
        return;
    size_t length = read_into(command, sizeof command, "/proc/self/cmdline");
    size_t program = strlen(program_invocation_name);
    bool negated = *word == '!';
    if (negated ==
        !!memmem(command + program, length - program, word + negated, strlen(word + negated)))
        *fault = '\0';
}

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

/* With a child, which the driver must end too. */
static void hang(void) {
    char path[PATH_MAX];
    name_file(path, sizeof path, "hanging");
    FILE *mark = fork() == 0 ? fopen(path, "we") : NULL;
    if (mark)
        fclose(mark);
    for (;;)
        pause();
}

static void hoard(void) {
    static volatile char pages[4 << 20];
    if (!pages[0])
        for (size_t i = 0; i < sizeof pages; i += 4096)
            pages[i] = 1;
}

void *faulty_step(void *value) {
    if (!*fault)
        return value;
    if (is("crash"))
        raise(SIGSEGV);
    if (is("hang"))
        hang();
    if (is("hoard"))
        hoard();
    return is("lie") ? (void *)((uintptr_t)value + 1) : value;
}
