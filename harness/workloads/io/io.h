/* An echo server and its clients, in one process on one CPU. Each lap, every client sends a
   request, the server answers them all, and every client reads its reply. */
#include "workload.h"

typedef struct {
    int client, server;
    void *handler; /* the contender's */
} connection;

/* Blocking sockets, which are read only when they are ready, or by a thread that means to block. */
connection *open_connections(size_t count);
void close_connections(connection *all, size_t count);

/* Answers one request. False once the client has hung up. */
bool echo(const connection *c);

/* Times the laps. With `on_ready`, the server is an epoll loop that calls it; without, the server's
   own threads answer. */
uintptr_t time_requests(const job *j, connection *all, void (*on_ready)(connection *c));
