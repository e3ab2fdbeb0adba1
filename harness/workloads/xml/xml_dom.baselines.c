/* The document built as a tree first, in an arena that later passes reuse, and then walked. */
#include "xml.h"

#ifdef HAVE_EXPAT

enum { BLOCK_SIZE = 64 << 10, CHECKED_EVERY = 256 };

typedef struct dom_node {
    struct dom_node *next, *first_child;
    const char **attributes; /* NULL in a text node */
    size_t length;
    char text[]; /* or the element's name */
} dom_node;

typedef struct block {
    struct block *next;
    size_t size;
    char bytes[];
} block;

typedef struct {
    block *blocks, **unused;
    char *next, *limit;
    size_t block_count;
    dom_node ***top; /* where the next node of each open element is to be linked */
} builder;

static void take_block(builder *b, size_t least) {
    if (!*b->unused) {
        if (++b->block_count % CHECKED_EVERY == 0)
            job_check_memory((size_t)CHECKED_EVERY * BLOCK_SIZE);
        size_t size = least > BLOCK_SIZE ? least : BLOCK_SIZE;
        *b->unused = job_allocate(1, sizeof(block) + size);
        (*b->unused)->size = size;
    }
    /* Every pass asks for the same sizes in the same order, so a reused block is large enough. */
    b->next = (*b->unused)->bytes;
    b->limit = b->next + (*b->unused)->size;
    b->unused = &(*b->unused)->next;
}

static void *reserve(builder *b, size_t size) {
    size = (size + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (size > (size_t)(b->limit - b->next))
        take_block(b, size);
    b->next += size;
    return b->next - size;
}

static dom_node *append(builder *b, const char *text, size_t length) {
    dom_node *added = reserve(b, sizeof *added + length + 1);
    *added = (dom_node){.length = length};
    *(char *)mempcpy(added->text, text, length) = '\0';
    **b->top = added;
    *b->top = &added->next;
    return added;
}

static void on_start(void *arg, const char *name, const char **attributes) {
    builder *b = arg;
    dom_node *element = append(b, name, strlen(name));
    size_t count = 0;
    while (attributes[count])
        count++;
    element->attributes = reserve(b, (count + 1) * sizeof(char *));
    element->attributes[count] = NULL;
    for (size_t i = 0; i < count; i++) {
        size_t size = strlen(attributes[i]) + 1;
        element->attributes[i] = memcpy(reserve(b, size), attributes[i], size);
    }
    *++b->top = &element->first_child;
}

static void on_end(void *b, const char *name) {
    (void)name;
    ((builder *)b)->top--;
}

static void on_text(void *b, const char *text, int length) {
    append(b, text, (size_t)length);
}

static uintptr_t walk(const dom_node *at, uintptr_t digest) {
    for (; at; at = at->next)
        digest = fold(digest, at->attributes
                                  ? digest_of_element(walk(at->first_child,
                                                           digest_of_tag(at->text, at->attributes)))
                                  : digest_of_text(at->text, at->length));
    return digest;
}

static uintptr_t build_and_walk(reader *r, void *state) {
    builder *b = state;
    dom_node *root = NULL, **links[DEEPEST_XML + 1];
    links[0] = &root;
    *b = (builder){b->blocks, &b->blocks, NULL, NULL, b->block_count, links};
    parse_all(r, (handlers){on_start, on_end, on_text}, b);
    b->top = NULL;
    return walk(root, 0);
}

static uintptr_t by_building(const job *j) {
    static builder b; /* kept, so that the warm-up's blocks serve the timed run */
    return time_passes(j, build_and_walk, &b);
}
#endif

BASELINE(.workload = "xml", .name = "dom", .limits = "holds everything in memory",
         .about = "no coroutine: the whole tree built first", XML_RUN(by_building));
