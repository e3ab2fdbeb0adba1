/* How workloads, baselines and probes make themselves known to the program that links them.

   REGISTER(type, function, .field = value, ...) makes a static object with those fields, and
   passes it to the function before main. */
#ifndef REGISTER_H
#define REGISTER_H

#define REGISTER(type, function, ...) REGISTER_NUMBERED(__COUNTER__, type, function, __VA_ARGS__)
#define REGISTER_NUMBERED(n, ...) REGISTER_AS(n, __VA_ARGS__)

#ifndef __cplusplus

#define REGISTER_AS(n, type, function, ...)                                                        \
    static type registered_##n;                                                                    \
    __attribute__((constructor)) static void register_##n(void) {                                  \
        function(&registered_##n);                                                                 \
    }                                                                                              \
    static type registered_##n = {__VA_ARGS__}

#else

/* C++ wants an initialiser's fields in the order of their declaration, so each is assigned instead.
   The commas pad the list to 20, which is more than any of these types has. */
#define REGISTER_AS(n, type, function, ...)                                                        \
    __attribute__((constructor)) static void register_##n() {                                      \
        static type registered;                                                                    \
        ASSIGN_20(registered, __VA_ARGS__, , , , , , , , , , , , , , , , , , , , );                \
        function(&registered);                                                                     \
    }                                                                                              \
    static_assert(true, "for the caller's semicolon")
#define ASSIGN_20(to, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, ...)             \
    ASSIGN_5(to, a, b, c, d, e), ASSIGN_5(to, f, g, h, i, j), ASSIGN_5(to, k, l, m, n, o),         \
        ASSIGN_5(to, p, q, r, s, t)
#define ASSIGN_5(to, a, b, c, d, e)                                                                \
    (void)(to a), (void)(to b), (void)(to c), (void)(to d), (void)(to e)

#endif
#endif
