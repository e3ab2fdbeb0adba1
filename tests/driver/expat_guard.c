/* Preloaded. Stands in for a newer expat, which may refuse memory after a reset if the parser was
   fed over 640 KiB before it. This always refuses, so that any expat shows the fault. */
#include <dlfcn.h>
#include <stddef.h>

enum { MOST_FED = 640 << 10 };

static size_t fed;
static int refusing;

#define REAL(function) ((__typeof__(&function))dlsym(RTLD_NEXT, #function))

void *XML_ParserCreate(const char *encoding) {
    fed = refusing = 0;
    return REAL(XML_ParserCreate)(encoding);
}

unsigned char XML_ParserReset(void *parser, const char *encoding) {
    refusing |= fed > MOST_FED;
    fed = 0;
    return REAL(XML_ParserReset)(parser, encoding);
}

int XML_Parse(void *parser, const char *text, int length, int is_last) {
    fed += (size_t)length;
    return refusing ? 0 : REAL(XML_Parse)(parser, text, length, is_last);
}
