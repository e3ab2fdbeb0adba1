#include "xml.h"
#include "contender.h"

#ifdef HAVE_EXPAT

typedef struct {
    enum { START, TEXT, END } kind;
    const char *text; /* or the element's name */
    const char **attributes;
    size_t length;
} event;

typedef struct {
    coro *coroutine;
    reader reader;
    event event;
    bool at_end;
} pull_parser;

/* The parser's side: each callback yields from under expat's frames. */

static void on_start(void *arg, const char *name, const char **attributes) {
    pull_parser *parser = arg;
    parser->event.kind = START;
    parser->event.text = name;
    parser->event.attributes = attributes;
    coro_yield(parser->coroutine, &parser->event);
}

static void on_text(void *arg, const char *text, int length) {
    pull_parser *parser = arg;
    parser->event.kind = TEXT;
    parser->event.text = text;
    parser->event.length = (size_t)length;
    coro_yield(parser->coroutine, &parser->event);
}

static void on_end(void *arg, const char *name) {
    pull_parser *parser = arg;
    parser->event.kind = END;
    parser->event.text = name;
    coro_yield(parser->coroutine, &parser->event);
}

/* Yields NULL before each pass over the document. */
static void *parse(coro *self, void *arg) {
    pull_parser *parser = arg;
    for (;;) {
        coro_yield(self, NULL);
        parse_all(&parser->reader, (handlers){on_start, on_end, on_text}, parser);
    }
    return NULL;
}

/* The client's side: where it is in the document is where it is in its code. */

static uintptr_t read_contents(pull_parser *parser, uintptr_t digest) {
    while (!parser->at_end) {
        const event *e = coro_resume(parser->coroutine, NULL).value;
        if (!e)
            parser->at_end = true;
        else if (e->kind == TEXT)
            digest = fold(digest, digest_of_text(e->text, e->length));
        else if (e->kind == START)
            digest = fold(digest, digest_of_element(read_contents(
                                      parser, digest_of_tag(e->text, e->attributes))));
        else
            break;
    }
    return digest;
}

static uintptr_t run(const job *j) {
    pull_parser parser = {.reader = open_reader(j->input)};
    parser.coroutine = make(parse, &parser, NULL);
    coro_resume(parser.coroutine, NULL);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--) {
        parser.at_end = false;
        answer += read_contents(&parser, 0);
    }
    clock_stop();
    coro_free(parser.coroutine);
    XML_ParserFree(parser.reader.parser);
    return answer;
}
#endif

CONTENDER(.workload = "xml", XML_RUN(run));
