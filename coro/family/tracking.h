/* The hooks around a switch, for the families that record which coroutine each thread is running.
 */

static inline bool coro_family_is_current(const coro *c) {
    return coro_here()->current == c;
}

static inline coro *coro_family_entering(coro *c) {
    coro_thread *here = coro_here();
    if (!CORO_HAS(CORO_NESTS) && here->current)
        coro_fatal("this backend cannot resume a coroutine from inside another");
    c->resumer_serial = here->serial;
    return here->current;
}

static inline void coro_family_left(coro *resumer) {
    coro_here()->current = resumer;
}

static inline void coro_family_woken(coro *self) {
    coro_thread *here = coro_here();
    here->current = self;
    here->serial = self->resumer_serial; /* on a thread of its own, it stands for its resumer */
}

static inline void coro_family_handing_over(coro *to, uintptr_t serial) {
    to->resumer_serial = serial;
}
