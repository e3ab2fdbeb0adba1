/* Ways of iterating, built on resume and yield. Included by coro.h. */
#ifndef CORO_ITERATE_H
#define CORO_ITERATE_H

#ifdef __cplusplus
extern "C" {
#endif

/* A callback iterator: it calls visit(item, context) for each item of the collection. */
typedef void coro_visit(void *item, void *context);
typedef void coro_each(void *collection, coro_visit *visit, void *context);

/* A coroutine that yields the items of a callback iterator. Needs a stack: ENOTSUP without. */
coro *coro_from_each(coro_each *each, void *collection, const coro_options *options);

/* For the loop macros. `self` frees `source` unless the loop ends first. The end returns `outer`.
 */
struct coro_cleanup *coro_loop_begin(coro *self, coro *source, struct coro_cleanup *outer);
struct coro_cleanup *coro_loop_end(struct coro_cleanup *loop);

#ifdef __cplusplus
}
#endif

/* Runs another body as part of this coroutine and returns its result. Its yields go straight to
   the resumer, so an item costs the same at any depth. CORO_CALL is the same for macro bodies. */
static inline void *coro_yield_from(coro *self, coro_body *body, void *arg) {
    return body(self, arg);
}

/* Stores the next item, or returns false at the end. */
CORO_INLINE bool coro_next(coro *c, void **item) {
    coro_step step = coro_resume(c, NULL);
    *item = step.value;
    return !step.done;
}

/* A loop over nothing would pass for a loop over an empty sequence. */
static inline coro *coro_loop_check(coro *source) {
    if (!source)
        coro_fatal("a for-each loop was given NULL: coro_new failed");
    return source;
}

static inline void coro_loop_free(void **source) {
    coro_free((coro *)*source);
}

/* Declares `void *item` and runs the statement that follows for each value that `source` yields.
   The loop owns `source` and frees it however it is left. */
#define CORO_FOR_EACH(item, source)                                                                \
    for (void *item, *coro_source_of_##item                                                        \
                     __attribute__((cleanup(coro_loop_free))) = coro_loop_check(source);           \
         coro_next((coro *)coro_source_of_##item, &item);)

#endif
