/* Runs each case with each strategy in a child process, and prints the table. A child passes only
   by saying so, since wine may exit with 0 after a crash. */
#include "experiment.h"

#include <stdio.h>
#include <string.h>

enum { TIME_LIMIT_SECONDS = 60 };

typedef struct {
    char verdict[16], detail[128];
} outcome;

void conclude(const char *verdict, const char *detail) {
    const char *parts[] = {verdict, "\n", detail};
    DWORD written;
    for (int i = 0; i < 3; i++)
        WriteFile(GetStdHandle(STD_OUTPUT_HANDLE), parts[i], strlen(parts[i]), &written, NULL);
    TerminateProcess(GetCurrentProcess(), 0);
    __builtin_unreachable();
}

static outcome run_child(const test_case *tried, const strategy *with) {
    static wchar_t program[1 << 15];
    wchar_t command[64];
    GetModuleFileNameW(NULL, program, ARRAYSIZE(program));
    wsprintfW(command, L"child %hs %hs", tried->name, with->name);
    HANDLE pipe;
    STARTUPINFOW start = {.cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES};
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, NULL, TRUE};
    PROCESS_INFORMATION child;
    if (!CreatePipe(&pipe, &start.hStdOutput, &inherited, 0) ||
        !CreateProcessW(program, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child))
        return (outcome){"error", "its process could not be started"};
    CloseHandle(start.hStdOutput);

    outcome result = {"hangs", ""};
    if (WaitForSingleObject(child.hProcess, TIME_LIMIT_SECONDS * 1000) == WAIT_OBJECT_0) {
        char said[256] = "";
        DWORD status = 0;
        GetExitCodeProcess(child.hProcess, &status);
        PeekNamedPipe(pipe, said, sizeof said - 1, NULL, NULL, NULL);
        if (sscanf(said, "%15[a-z]\n%127[^\n]", result.verdict, result.detail) < 1) {
            result = (outcome){"dies", ""};
            snprintf(result.detail, sizeof result.detail, "no verdict, and status 0x%lx", status);
        }
    }
    TerminateProcess(child.hProcess, 1);
    CloseHandle(child.hThread);
    CloseHandle(child.hProcess);
    CloseHandle(pipe);
    return result;
}

/* Returns whether this is wine. */
static bool print_system(void) {
    HMODULE ntdll = GetModuleHandleA("ntdll.dll");
    const char *(*wine_version)(void) = (void *)GetProcAddress(ntdll, "wine_get_version");
    LONG (*get_version)(OSVERSIONINFOW *) = (void *)GetProcAddress(ntdll, "RtlGetVersion");
    OSVERSIONINFOW version = {.dwOSVersionInfoSize = sizeof version};
    get_version(&version);
    if (wine_version)
        printf("This ran under wine %s, not on Windows.\n\n", wine_version());
    else
        printf("This ran on Windows %lu.%lu, build %lu, not under wine.\n\n",
               version.dwMajorVersion, version.dwMinorVersion, version.dwBuildNumber);
    return wine_version;
}

static int print_table(void) {
    static char details[16 << 10];
    bool is_wine = print_system(), is_sound = true;
    for (const strategy *each = strategies; each->name; each++)
        printf("%-9s%s\n", each->name, each->about);
    printf("\n%-15s", "case");
    for (const strategy *each = strategies; each->name; each++)
        printf("%-9s", each->name);
    puts("ok means");
    for (const test_case *tried = cases; tried->name; tried++) {
        printf("%-13s%-2s", tried->name, is_wine && tried->differs_on_wine ? "*" : "");
        for (const strategy *each = strategies; each->name; each++) {
            outcome result = run_child(tried, each);
            printf("%-9s", result.verdict);
            is_sound &= each == strategies ? strcmp(result.verdict, "ok") == 0
                                           : strcmp(result.verdict, "error") != 0;
            if (*result.detail)
                snprintf(details + strlen(details), sizeof details - strlen(details),
                         "%s, %s: %s\n", tried->name, each->name, result.detail);
        }
        puts(tried->property);
        fflush(stdout);
    }
    printf("\n%s", details);
    if (is_wine)
        puts("\n* Wine is known to differ here: Windows is reported to check the TEB's stack "
             "bounds,\n"
             "  and wine lets them pass. An ok under 2003 says nothing of Windows.");
    puts(is_sound
             ? "\nThe control passed every case."
             : "\nThe control failed or a case could not be set up, so do not trust that row.");
    return !is_sound;
}

int main(int argc, char **argv) {
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX); /* no dialog for each crash */
    if (argc == 1)
        return print_table();
    for (const test_case *tried = cases; argc == 3 && tried->name; tried++) {
        for (chosen = strategies; chosen->name; chosen++) {
            if (strcmp(argv[1], tried->name) == 0 && strcmp(argv[2], chosen->name) == 0) {
                tried->run();
                conclude("ok", "");
            }
        }
    }
    fputs("Give no arguments for the table, or a case and a strategy from it.\n", stderr);
    return 2;
}
