#include "program.h"
#include "release_0_1.h"

#include <string.h>
#include <unistd.h>

outcome run_program(program *p, command request) {
    p->has_run = true;
    if (p->is_from_0_1)
        return run_program_of_0_1(p, request);
    words argv = split(p->emulator, ' ');
    LIST_ADD(argv, p->path);
    LIST_ADD_ALL(argv, request.argv);
    request.argv = argv;
    outcome result = run_command(request);
    /* The emulator's report of a crash is not a message from the program. */
    const char *report = p->emulator ? strstr(result.err, "qemu: uncaught target signal") : NULL;
    if (report)
        result.err = format("%.*s", (int)(report - result.err), result.err);
    return result;
}

program *in_layout(const program *worker, unsigned number) {
    program *copy = copy_of(worker, sizeof *worker);
    copy->path = format("%s.layouts/%u", worker->path, number + 1);
    return copy;
}

unsigned count_layouts(const program *worker) {
    unsigned count = 0;
    while (count < MOST_LAYOUTS && access(in_layout(worker, count)->path, X_OK) == 0)
        count++;
    return count;
}

description describe_program(program *p) {
    words request = p->subject ? WORDS("describe", p->subject) : WORDS("describe");
    outcome result = run_program(p, (command){request, .seconds = DESCRIBE_SECONDS});
    if (!succeeded(result))
        return (description){.trouble = describe_failure(result)};
    records all = read_records(result.out);
    const record *refusal = find_record(all, "status", "rejected");
    if (refusal)
        die("%s: %s", p->name, field_or(refusal, "reason", "it gave no reason"));
    const record *head = find_record(all, "protocol", "1");
    return (description){head, all, head ? NULL : "did not say protocol=1"};
}
