/* Duff's device: a body is a switch on where it last stopped, and to yield is to return. There is
   no stack. Each CORO_CALL pushes a frame on the heap, and a resume calls only the innermost body,
   so an item costs the same at any depth.

       first <- frame [locals] <- frame [locals] <- top          next ... limit

   Frames never move. They fill `room`, then segments of doubling size. */
#define CORO_CAPABILITIES                                                                          \
    (CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_GUARDS | CORO_OWN_FP |      \
     CORO_SAME_THREAD | CORO_UNWINDS | CORO_FORKS)
#define CORO_BACKEND_INLINE
#define CORO_BACKEND_PASSES_VALUES
#define CORO_BACKEND_RUNS_BODY

typedef struct coro_frame {
    struct coro_frame *caller;
    coro_body *body;
    void *arg;
    void *locals;
    unsigned point; /* the case at which the body goes on; 0 at first */
    unsigned loops; /* the for-each loops that it is inside */
} coro_frame;

/* What the body was doing when it last had control. */
typedef enum { CORO_DUFF_CALLED, CORO_DUFF_BEGUN, CORO_DUFF_YIELDED, CORO_DUFF_CALLING } coro_phase;

struct coro_context {
    coro_frame *top;
    void *received;
    coro_phase phase;
    uint32_t budget; /* bytes that frames may take, which keeps runaway recursion from the heap */
    char *next, *limit;
    struct coro_segment *segment; /* NULL while in `room` */
    struct coro_segment *first_segment;
    struct coro_cleanup *innermost_loop;
    coro_frame first;
    char room[48] __attribute__((aligned(16)));
};

#define CORO_BACKEND_FACTS                                                                         \
    CORO_OFFSET("coro.body", coro_context, first.body),                                            \
        CORO_OFFSET("coro.started", coro_context, first.point),                                    \
        CORO_OFFSET("frames.top", coro_context, top),                                              \
        CORO_OFFSET("frame.caller", coro_frame, caller),                                           \
        CORO_OFFSET("frame.body", coro_frame, body), CORO_OFFSET("frame.arg", coro_frame, arg)

#ifdef __cplusplus
extern "C" {
#endif
void coro_duff_grow(coro_context *context, size_t size);
void coro_duff_unwind(coro_context *context);
void coro_duff_end_loops(coro_context *context, const coro *last_source);
void coro_context_destroy(coro_context *context);
#ifdef __cplusplus
}
#endif

static inline int coro_context_make(coro_context *context, coro_body *body, void *arg,
                                    size_t stack_size) {
    coro_frame first = {NULL, body, arg, NULL, 0, 0};
    context->first = first;
    context->top = &context->first;
    context->phase = CORO_DUFF_CALLING;
    context->budget = (uint32_t)stack_size;
    context->next = context->room;
    context->limit = context->room + sizeof context->room;
    context->segment = context->first_segment = NULL;
    context->innermost_loop = NULL;
    return 0;
}

static inline bool coro_context_started(const coro_context *context) {
    return context->first.point != 0;
}

/* `next` stays a multiple of a pointer's size, so only stricter alignments cost anything. */
static inline void *coro_duff_reserve(coro_context *context, size_t size, size_t alignment) {
    size_t slack = alignment > sizeof(void *) ? alignment - sizeof(void *) : 0;
    size = (size + slack + sizeof(void *) - 1) & ~(sizeof(void *) - 1);
    if (CORO_UNLIKELY(size > (size_t)(context->limit - context->next)))
        coro_duff_grow(context, size);
    char *start = context->next;
    context->next = start + size;
    return slack ? start + (-(uintptr_t)start & (alignment - 1)) : start;
}

/* The head of a segment; frames follow it, up to `limit`. */
struct coro_segment {
    struct coro_segment *previous, *following;
    char *limit;
    size_t used_before; /* by frames in earlier segments */
};

static inline void coro_duff_pop(coro_context *context) {
    coro_frame *frame = context->top;
    if (CORO_UNLIKELY(frame->loops))
        coro_duff_end_loops(context, NULL);
    context->top = frame->caller;
    context->next = (char *)frame;
    uintptr_t start = (uintptr_t)context->segment;
    if (CORO_UNLIKELY((uintptr_t)frame - start >= (uintptr_t)context->limit - start))
        coro_duff_unwind(context);
}

static inline void *coro_context_enter(coro_context *context, void *value) {
    context->received = value;
    for (;;) {
        context->phase = CORO_DUFF_CALLED;
        value = context->top->body(coro_of(context), context->top->arg);
        if (CORO_LIKELY(context->phase == CORO_DUFF_YIELDED))
            return value;
        if (context->phase == CORO_DUFF_CALLING)
            continue;
        if (context->top == &context->first) {
            if (CORO_UNLIKELY(context->first.loops))
                coro_duff_end_loops(context, NULL);
            coro_context_returned(context);
            return value;
        }
        coro_duff_pop(context);
        context->received = value;
    }
}

/* Only the plain coro_yield and coro_transfer ask, and they cannot work. */
static inline bool coro_context_is_current(const coro_context *context) {
    (void)context;
    coro_fatal("this backend has no stack: yield with CORO_YIELD, not coro_yield");
}

static inline void *coro_context_leave(coro_context *context, void *value) {
    (void)context, (void)value;
    __builtin_unreachable();
}
