/* Hazards that pass through libc, the C++ library or a helper. Each wrong_ function has one. */
#include <arpa/inet.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <mutex>
#include <ucontext.h>

#define APART extern "C" __attribute__((noinline))

ucontext_t *volatile contexts;
std::mutex first, second, third;
void (*volatile hidden)();
const char *volatile input;
__thread char line[64];
__thread int plain;

struct connection {
    int id;
    pthread_mutex_t mutex;
    connection *next;
} * connections;
pthread_mutex_t table;

/* This ends with an addition and a jump, as a jump table does. */
APART void pause_task() {
    ucontext_t *both = contexts;
    swapcontext(both + 1, both);
}

APART void wrong_after_pointer() {
    hidden();
    pthread_mutex_lock(&table);
    pause_task();
    pthread_mutex_unlock(&table);
}

APART void take_table() {
    pthread_mutex_lock(&table);
}

APART void wrong_wrapped() {
    take_table();
    pause_task();
    pthread_mutex_unlock(&table);
}

APART void wrong_two() {
    std::scoped_lock both(first, second);
    pause_task();
}

APART void wrong_three() {
    std::scoped_lock all(first, second, third);
    pause_task();
}

APART void right_three() {
    {
        std::scoped_lock all(first, second, third);
        hidden();
    }
    pause_task();
}

APART void right_deferred() {
    {
        std::unique_lock<std::mutex> one(first, std::defer_lock), other(second, std::defer_lock);
        std::lock(one, other);
        hidden();
    }
    pause_task();
}

APART void wrong_tried() {
    std::unique_lock<std::mutex> held(first, std::try_to_lock);
    if (held)
        pause_task();
}

APART void right_tried() {
    {
        std::unique_lock<std::mutex> held(first, std::try_to_lock);
        hidden();
    }
    pause_task();
}

APART void wrong_stream() {
    flockfile(stdout);
    pause_task();
    funlockfile(stdout);
}

APART void right_stream() {
    while (ftrylockfile(stdout))
        pause_task();
    funlockfile(stdout);
    pause_task();
}

APART void wrong_searched() {
    char *space = strchr(line, ' ');
    pause_task();
    *space = 0;
}

APART void right_searched() {
    const char *rest = strstr(input, line);
    pause_task();
    puts(rest);
}

APART void wrong_parsed() {
    char *end;
    plain = static_cast<int>(strtol(line, &end, 10));
    pause_task();
    *end = 0;
}

APART void wrong_dotted(in_addr address) {
    const char *text = inet_ntoa(address);
    pause_task();
    puts(text);
}

APART void get_line(char **to) {
    *to = line;
}

APART void wrong_output() {
    char *text;
    get_line(&text);
    pause_task();
    *text = 0;
}

APART void right_output() {
    char *text;
    get_line(&text);
    *text = 0;
    pause_task();
    get_line(&text);
    *text = 1;
}

APART void wrong_constructed() {
    thread_local std::deque<int> queue;
    std::deque<int> &kept = queue;
    kept.push_back(1);
    pause_task();
    kept.push_back(2);
}

APART void right_constructed() {
    thread_local std::deque<int> queue;
    queue.push_back(1);
    pause_task();
    hidden();
}

APART connection *find_locked(int id) {
    for (connection *c = connections; c; c = c->next)
        if (c->id == id) {
            pthread_mutex_lock(&c->mutex);
            return c;
        }
    return nullptr;
}

APART connection *get_locked(int id) {
    pthread_mutex_lock(&table);
    connection *c = connections;
    while (c && c->id != id)
        c = c->next;
    if (c)
        pthread_mutex_lock(&c->mutex);
    pthread_mutex_unlock(&table);
    return c;
}

#define USES(finder)                                                                               \
    APART void wrong_##finder(int id) {                                                            \
        connection *c = finder##_locked(id);                                                       \
        if (!c)                                                                                    \
            return;                                                                                \
        pause_task();                                                                              \
        pthread_mutex_unlock(&c->mutex);                                                           \
    }                                                                                              \
    APART void right_##finder(int id) {                                                            \
        connection *c;                                                                             \
        while (!(c = finder##_locked(id)))                                                         \
            pause_task();                                                                          \
        pthread_mutex_unlock(&c->mutex);                                                           \
        pause_task();                                                                              \
    }
USES(find)
USES(get)

int main() {}
