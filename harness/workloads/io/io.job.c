#include "io.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

enum { MESSAGE_WORDS = 8, EVENTS_AT_ONCE = 128 };

typedef struct {
    uintptr_t words[MESSAGE_WORDS];
} message;

static void must(bool worked, const char *what) {
    if (!worked)
        job_fail("%s: %s", what, strerror(errno));
}

connection *open_connections(size_t count) {
    job_check_descriptors(2 * count);
    connection *all = job_allocate(count, sizeof *all);
    for (size_t i = 0; i < count; i++) {
        int ends[2];
        must(socketpair(AF_UNIX, SOCK_STREAM, 0, ends) == 0, "socketpair");
        all[i] = (connection){ends[0], ends[1], NULL};
    }
    return all;
}

void close_connections(connection *all, size_t count) {
    for (size_t i = 0; i < count; i++) {
        close(all[i].client);
        close(all[i].server);
    }
    free(all);
}

bool echo(const connection *c) {
    message request;
    ssize_t size = read(c->server, &request, sizeof request);
    must(size == 0 || (size > 0 && write(c->server, &request, (size_t)size) == size), "echo");
    return size > 0;
}

static void serve(int poller, size_t requests, void (*on_ready)(connection *)) {
    struct epoll_event events[EVENTS_AT_ONCE];
    while (requests) {
        int ready = epoll_wait(poller, events, EVENTS_AT_ONCE, -1);
        must(ready >= 0 || errno == EINTR, "epoll_wait");
        for (int i = 0; i < ready; i++, requests--)
            on_ready(events[i].data.ptr);
    }
}

uintptr_t time_requests(const job *j, connection *all, void (*on_ready)(connection *)) {
    int poller = epoll_create1(0);
    must(poller >= 0, "epoll_create1");
    for (size_t i = 0; on_ready && i < j->pass; i++) {
        struct epoll_event wanted = {EPOLLIN, {.ptr = &all[i]}};
        must(epoll_ctl(poller, EPOLL_CTL_ADD, all[i].server, &wanted) == 0, "epoll_ctl");
    }
    uintptr_t answer = 0;
    message m = {{0}};
    clock_start();
    for (size_t sent = 0; sent < j->count;) {
        for (size_t i = 0; i < j->pass; i++) {
            m.words[0] = sent++;
            must(write(all[i].client, &m, sizeof m) == sizeof m, "a client's write");
        }
        if (on_ready)
            serve(poller, j->pass, on_ready);
        for (size_t i = 0; i < j->pass; i++) {
            must(read(all[i].client, &m, sizeof m) == sizeof m, "a client's read");
            answer = fold(answer, m.words[0]);
        }
    }
    clock_stop();
    close(poller);
    return answer;
}

static void prepare(job *j) {
    j->pass = j->params->size;
    j->indivisible = true;
}

WORKLOAD(.name = "io",
         .about = "an echo server on epoll, a coroutine for each of 100 connections unless the "
                  "case says more; the clients' time is included",
         .unit = "request", .order = 140, .prepare = prepare, .expected = fold_of_counting,
         CASES({"echo", 100, .flags = CASE_DEFAULT | CASE_MARK}, {"echo-2000", .size = 2000},
               {"echo-N", .least = 1, .most = 10000}));
