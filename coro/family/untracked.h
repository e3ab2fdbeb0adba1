/* The hooks around a switch, for the families that have nothing to do there. */

static inline coro *coro_family_entering(coro *c) {
    return c;
}

static inline void coro_family_left(coro *token) {
    (void)token;
}

static inline void coro_family_woken(coro *self) {
    (void)self;
}

static inline void coro_family_handing_over(coro *to, uintptr_t serial) {
    (void)to, (void)serial;
}
