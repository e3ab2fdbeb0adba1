/* Each CASE is a program of its own: `program NAME` runs one, and `program` lists them. */
#include <coro.h>

#include <cstdio>
#include <cstdlib>
#include <exception>
#include <map>
#include <string>

inline std::map<std::string, void (*)()> cases;
inline std::string trail;

#define CASE(name, needs)                                                                          \
    static void name();                                                                            \
    [[maybe_unused]] static bool has_##name = CORO_HAS(needs) && (cases[#name] = name);            \
    static void name()

#define EXPECT(condition) ((condition) ? (void)0 : fail(#condition, __FILE__, __LINE__))

[[noreturn]] inline void fail(const char *what, const char *file, int line) {
    std::fprintf(stderr, "%s:%d: not %s; the trail is \"%s\"\n", file, line, what, trail.c_str());
    std::_Exit(1);
}

/* Adds its letter to the trail when it is destroyed. */
struct Mark {
    char letter;
    ~Mark() {
        trail += letter;
    }
};

/* An exception that knows whether it is alive. */
struct Error {
    static inline int alive;
    int number;
    explicit Error(int n) : number(n) {
        alive++;
    }
    Error(const Error &other) : Error(other.number) {}
    ~Error() {
        number = -1;
        alive--;
    }
};

/* The number of the exception that is being handled, or 0. */
inline int handled() {
    try {
        if (std::current_exception())
            throw;
    } catch (const Error &error) {
        return error.number;
    }
    return 0;
}

/* In plain_c.c, which is built without exceptions. */
extern "C" {
void c_yield(coro *self);
void c_transfer(coro *self, coro *to);
bool c_resume(coro *c);
}

inline void pause(coro *self) {
    coro_yield(self, nullptr);
}

inline coro *make(void (*body)(coro *), const coro_options *options = nullptr) {
    auto call = [](coro *self, void *function) -> void * {
        reinterpret_cast<void (*)(coro *)>(function)(self);
        return nullptr;
    };
    coro *c = coro_new(call, reinterpret_cast<void *>(body), options);
    EXPECT(c);
    return c;
}

inline coro *started(void (*body)(coro *), const coro_options *options = nullptr) {
    coro *c = make(body, options);
    EXPECT(!coro_resume(c, nullptr).done);
    return c;
}

inline void finish(coro *c) {
    EXPECT(coro_resume(c, nullptr).done);
    coro_free(c);
}
