/* The job: a digest of a document that depends on every event, and on how the elements nest. */
#include "workload.h"

enum { XML_PREFIX, XML_WHOLE };

#ifdef HAVE_EXPAT
#include <expat.h>
#include <string.h>

/* Clients recurse once a level. */
enum { DEEPEST_XML = 10000 };

/* The part of a file that is timed. A prefix leaves elements open, which its end closes. */
typedef struct {
    const char *bytes;
    size_t size;
    bool is_whole;
    uintptr_t digest;
} document;

typedef struct {
    XML_Parser parser;
    const document *input;
    size_t fed;
} reader;

typedef struct {
    XML_StartElementHandler start;
    XML_EndElementHandler end;
    XML_CharacterDataHandler text;
} handlers;

reader open_reader(const document *input);
void rewind_reader(reader *r, handlers wanted, void *user_data);
/* Parses the next piece of the input. */
enum XML_Status feed(reader *r);
void parse_all(reader *r, handlers wanted, void *user_data);

/* The digest by expat's callbacks, with the open elements on a stack of its own. */
uintptr_t digest_by_callbacks(reader *r);

/* Times the job's passes, each of which `digest` makes with its own `state`. */
uintptr_t time_passes(const job *j, uintptr_t (*digest)(reader *r, void *state), void *state);

static inline uintptr_t digest_of_tag(const char *name, const char **attributes) {
    uintptr_t digest = fold(strlen(name), (unsigned char)name[0]);
    for (; *attributes; attributes += 2)
        digest = fold(digest, (unsigned char)attributes[1][0]);
    return digest;
}

static inline uintptr_t digest_of_text(const char *text, size_t length) {
    return fold(length, length ? (unsigned char)text[0] : 0);
}

static inline uintptr_t digest_of_element(uintptr_t contents) {
    return contents ^ contents >> 7;
}

#define XML_RUN(function) .run = (function)
#elif UINTPTR_MAX > UINT32_MAX
#define XML_RUN(function) .missing = "needs expat (package libexpat1-dev)"
#else
#define XML_RUN(function) .missing = "needs a 32-bit expat (package libexpat1-dev:i386)"
#endif
