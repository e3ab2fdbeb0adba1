#include "xml.h"

#ifdef HAVE_EXPAT
#include <errno.h>
#include <stdlib.h>

uintptr_t time_passes(const job *j, uintptr_t (*digest)(reader *r, void *state), void *state) {
    reader r = open_reader(j->input);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--)
        answer += digest(&r, state);
    clock_stop();
    XML_ParserFree(r.parser);
    return answer;
}

static uintptr_t digest_pushed(reader *r, void *state) {
    (void)state;
    return digest_by_callbacks(r);
}

static uintptr_t by_callbacks(const job *j) {
    return time_passes(j, digest_pushed, NULL);
}

/* A pull parser on XML_StopParser. expat may deliver more events before it stops, and their strings
   do not outlive the callback, so each is queued, already reduced to what the client wants. */

typedef struct {
    enum { START, TEXT, END } kind;
    uintptr_t digest;
} event;

typedef struct {
    reader *reader;
    event *queue;
    size_t taken, queued, capacity;
    enum XML_Status status;
} suspending_parser;

static void enqueue(suspending_parser *parser, event e) {
    if (parser->queued == parser->capacity) {
        parser->capacity = 2 * parser->capacity + 8;
        event *grown = realloc(parser->queue, parser->capacity * sizeof e);
        if (!grown)
            job_cannot_make(ENOMEM);
        parser->queue = grown;
    }
    if (!parser->queued)
        XML_StopParser(parser->reader->parser, XML_TRUE);
    parser->queue[parser->queued++] = e;
}

static void on_start(void *parser, const char *name, const char **attributes) {
    enqueue(parser, (event){START, digest_of_tag(name, attributes)});
}

static void on_end(void *parser, const char *name) {
    (void)name;
    enqueue(parser, (event){END, 0});
}

static void on_text(void *parser, const char *text, int length) {
    enqueue(parser, (event){TEXT, digest_of_text(text, (size_t)length)});
}

static event next_event(suspending_parser *parser) {
    reader *r = parser->reader;
    while (parser->taken == parser->queued) {
        parser->taken = parser->queued = 0;
        if (parser->status == XML_STATUS_SUSPENDED)
            parser->status = XML_ResumeParser(r->parser);
        else if (parser->status == XML_STATUS_OK && r->fed < r->input->size)
            parser->status = feed(r);
        else
            return (event){END, 0};
    }
    return parser->queue[parser->taken++];
}

static uintptr_t read_contents(suspending_parser *parser, uintptr_t digest) {
    for (event e; (e = next_event(parser)).kind != END;)
        digest = fold(digest, e.kind == TEXT ? e.digest
                                             : digest_of_element(read_contents(parser, e.digest)));
    return digest;
}

static uintptr_t digest_pulled(reader *r, void *state) {
    suspending_parser *parser = state;
    parser->reader = r;
    parser->status = XML_STATUS_OK;
    rewind_reader(r, (handlers){on_start, on_end, on_text}, parser);
    return read_contents(parser, 0);
}

static uintptr_t by_suspending(const job *j) {
    suspending_parser parser = {0};
    uintptr_t answer = time_passes(j, digest_pulled, &parser);
    free(parser.queue);
    return answer;
}
#endif

CALLBACK_BASELINE(.workload = "xml", XML_RUN(by_callbacks));
BASELINE(.workload = "xml", .name = "expat-suspend",
         .limits = "needs a library that can suspend itself",
         .about = "no coroutine: expat's own suspend and resume", XML_RUN(by_suspending));
