/* expat as a pull parser, over whatever the includer defines as `parser_task`, yield_event and
   next_event. It includes xml.h first. */

typedef struct {
    enum { START, TEXT, END } kind;
    const char *text; /* or the element's name */
    const char **attributes;
    size_t length;
} event;

typedef struct {
    parser_task task;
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
    yield_event(&parser->task, &parser->event);
}

static void on_text(void *arg, const char *text, int length) {
    pull_parser *parser = arg;
    parser->event.kind = TEXT;
    parser->event.text = text;
    parser->event.length = (size_t)length;
    yield_event(&parser->task, &parser->event);
}

static void on_end(void *arg, const char *name) {
    pull_parser *parser = arg;
    parser->event.kind = END;
    parser->event.text = name;
    yield_event(&parser->task, &parser->event);
}

/* Yields NULL before each pass over the document. */
static void parse_again_and_again(pull_parser *parser) {
    for (;;) {
        yield_event(&parser->task, NULL);
        parse_all(&parser->reader, (handlers){on_start, on_end, on_text}, parser);
    }
}

/* The client's side: where it is in the document is where it is in its code. */

static uintptr_t read_contents(pull_parser *parser, uintptr_t digest) {
    while (!parser->at_end) {
        const event *e = next_event(&parser->task);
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

static uintptr_t time_pulling(const job *j, pull_parser *parser) {
    parser->reader = open_reader(j->input);
    uintptr_t answer = 0;
    clock_start();
    for (size_t left = j->count / j->pass; left; left--) {
        parser->at_end = false;
        answer += read_contents(parser, 0);
    }
    clock_stop();
    XML_ParserFree(parser->reader.parser);
    return answer;
}
