#include "xml.h"

#ifdef HAVE_EXPAT
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define DEFAULT_FILE "/usr/share/mime/packages/freedesktop.org.xml"

/* Threads need seconds for a whole file, and every backend must do the same work, so xml/pull stops
   at the first piece that passes either prefix limit. */
enum { PIECE = 16 << 10, PREFIX_EVENTS = 10000, PREFIX_BYTES = 1 << 20, LARGEST_MIB = 256 };

reader open_reader(const document *input) {
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        job_cannot_make(ENOMEM);
    return (reader){parser, input, 0};
}

/* A parser keeps its memory over a reset, but forgets how much input called for it. Newer expats
   then take 64 MiB, held for under a hundredth as much input, for an attack, and report "out of
   memory". Only a parser that was fed over 640 KiB can hold that much, so such a one is replaced.
 */
void rewind_reader(reader *r, handlers wanted, void *user_data) {
    enum { MOST_FED_BEFORE_A_RESET = 512 << 10 };
    if (r->fed > MOST_FED_BEFORE_A_RESET) {
        XML_ParserFree(r->parser);
        *r = open_reader(r->input);
    } else {
        XML_ParserReset(r->parser, NULL);
    }
    XML_SetElementHandler(r->parser, wanted.start, wanted.end);
    XML_SetCharacterDataHandler(r->parser, wanted.text);
    XML_SetUserData(r->parser, user_data);
    r->fed = 0;
}

/* expat starts an unfinished token again with each piece, so pieces grow with it. */
enum XML_Status feed(reader *r) {
    XML_Index parsed = XML_GetCurrentByteIndex(r->parser);
    size_t unfinished = r->fed - (size_t)(parsed > 0 ? parsed : 0);
    size_t size = unfinished > PIECE ? unfinished : PIECE, left = r->input->size - r->fed;
    size = size < left ? size : left;
    r->fed += size;
    return XML_Parse(r->parser, r->input->bytes + r->fed - size, (int)size,
                     r->input->is_whole && size == left);
}

void parse_all(reader *r, handlers wanted, void *user_data) {
    rewind_reader(r, wanted, user_data);
    while (r->fed < r->input->size)
        if (feed(r) != XML_STATUS_OK)
            job_fail("expat: %s", XML_ErrorString(XML_GetErrorCode(r->parser)));
}

static void on_start(void *top, const char *name, const char **attributes) {
    *++*(uintptr_t **)top = digest_of_tag(name, attributes);
}

static void on_end(void *top, const char *name) {
    (void)name;
    uintptr_t *parent = --*(uintptr_t **)top;
    *parent = fold(*parent, digest_of_element(parent[1]));
}

static void on_text(void *top, const char *text, int length) {
    uintptr_t *element = *(uintptr_t **)top;
    *element = fold(*element, digest_of_text(text, (size_t)length));
}

uintptr_t digest_by_callbacks(reader *r) {
    uintptr_t open[DEEPEST_XML + 1], *top = open;
    open[0] = 0;
    parse_all(r, (handlers){on_start, on_end, on_text}, &top);
    while (top > open)
        on_end(&top, NULL);
    return open[0];
}

typedef struct {
    const char *path;
    reader reader;
    size_t events, depth;
} event_count;

__attribute__((noreturn)) static void reject_at_line(const event_count *s, const char *cause) {
    job_reject("%s:%lu: %s", s->path, (unsigned long)XML_GetCurrentLineNumber(s->reader.parser),
               cause);
}

static void count_start(void *arg, const char *name, const char **attributes) {
    (void)name, (void)attributes;
    event_count *s = arg;
    s->events++;
    if (++s->depth > DEEPEST_XML)
        reject_at_line(s, "elements are nested deeper than the limit of 10,000");
}

static void count_end(void *arg, const char *name) {
    (void)name;
    event_count *s = arg;
    s->events++;
    s->depth--;
}

static void count_text(void *arg, const char *text, int length) {
    (void)text, (void)length;
    ((event_count *)arg)->events++;
}

static void count_until(event_count *s, size_t events, size_t bytes) {
    reader *r = &s->reader;
    while (r->fed < r->input->size && s->events < events && (r->fed < bytes || !s->events))
        if (feed(r) != XML_STATUS_OK)
            reject_at_line(s, XML_ErrorString(XML_GetErrorCode(r->parser)));
}

static document map_file(const char *path, bool is_default) {
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 && errno == ENOENT && is_default)
        job_skip("needs XML=file, or the MIME database (package shared-mime-info)");
    if (file < 0 || fstat(file, &status) != 0)
        job_reject("%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        job_reject("%s: not a regular file, and it must be read many times", path);
    if (status.st_size == 0)
        job_reject("%s:1: the file is empty", path);
    if (status.st_size > (off_t)LARGEST_MIB << 20)
        job_reject("%s: larger than the limit of %d MiB", path, LARGEST_MIB);
    void *bytes = mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (bytes == MAP_FAILED)
        job_reject("%s: %s", path, strerror(errno));
    close(file);
    return (document){bytes, (size_t)status.st_size, true, 0};
}

static const char *describe_input(const event_count *s, size_t timed_events) {
    static char note[512];
    const char *slash = strrchr(s->path, '/'), *name = slash ? slash + 1 : s->path;
    if (timed_events == s->events)
        snprintf(note, sizeof note, "%s, all %zu events", name, s->events);
    else
        snprintf(note, sizeof note, "%s, the first %zu of %zu events (xml/whole times all)", name,
                 timed_events, s->events);
    return note;
}

/* A client recurses on the main thread's stack, and an inlined switch can make its frame large. */
static void allow_deep_clients(void) {
    const rlim_t wanted = 64 << 20;
    struct rlimit stack;
    if (getrlimit(RLIMIT_STACK, &stack) == 0 && stack.rlim_cur < wanted) {
        stack.rlim_cur = wanted < stack.rlim_max ? wanted : stack.rlim_max;
        setrlimit(RLIMIT_STACK, &stack);
    }
}

static void prepare(job *j) {
    allow_deep_clients();
    static document file, timed;
    event_count s = {.path = j->file ? j->file : DEFAULT_FILE};
    file = map_file(s.path, !j->file);
    s.reader = open_reader(&file);
    rewind_reader(&s.reader, (handlers){count_start, count_end, count_text}, &s);
    bool whole = j->params->kind == XML_WHOLE;
    count_until(&s, whole ? SIZE_MAX : PREFIX_EVENTS, whole ? SIZE_MAX : PREFIX_BYTES);
    timed = (document){file.bytes, s.reader.fed, s.reader.fed == file.size, 0};
    j->input = &timed;
    j->pass = s.events;
    j->indivisible = true;
    if (j->inspecting) {
        count_until(&s, SIZE_MAX, SIZE_MAX);
        j->note = describe_input(&s, j->pass);
    }
    s.reader.input = &timed;
    timed.digest = digest_by_callbacks(&s.reader);
    XML_ParserFree(s.reader.parser);
}

static uintptr_t expected(const job *j) {
    return ((const document *)j->input)->digest * (j->count / j->pass);
}

#define XML_INPUT .prepare = prepare, .expected = expected
#else
#define XML_INPUT .prepare = NULL
#endif

#define THROUGH_EXPAT .needs = CORO_STACK, .otherwise = "cannot yield through expat's frames"

WORKLOAD(.name = "xml",
         .about = "expat's callbacks turned into a pull parser, read by recursive descent",
         .unit = "event", .memory_unit = "parse", .order = 40, .reads_file = true, XML_INPUT,
         CASES({"pull", .kind = XML_PREFIX, .flags = CASE_DEFAULT | CASE_HEADLINE | CASE_MARK,
                THROUGH_EXPAT, .expresses = "hand over items from inside a library",
                .serves = "a library's callbacks"},
               {"whole", .kind = XML_WHOLE, .flags = CASE_LARGE, THROUGH_EXPAT}));
