/* What dlopen and setlocale change while threads are waiting to be reused. Threads keep these too.
 */
#include "identity.h"

#include <ctype.h>
#include <dlfcn.h>
#include <locale.h>

static int (*count_in_plugin)(void);

static void *use_plugin(coro *self) {
    (void)self;
    return VALUE(count_in_plugin());
}

static void try_plugin(const char *variable) {
    coro *older = performer(NULL);
    coro_free(suspended_echo(NULL));
    EXPECT(getenv(variable));
    void *plugin = dlopen(getenv(variable), RTLD_NOW);
    EXPECT(plugin && (count_in_plugin = dlsym(plugin, "count")));
    EXPECT_YIELD(older, use_plugin, 7);
    expect_fresh(use_plugin, 7);
    EXPECT_YIELD(older, use_plugin, 8);
    coro_free(older);
}

RULE(plugins, 0, "so too for thread-locals that dlopen brings later, dynamic or static") {
    try_plugin("DYNAMIC_PLUGIN");
    try_plugin("STATIC_PLUGIN");
}

RULE(static_plugin_first, 0, "whichever kind comes first") {
    try_plugin("STATIC_PLUGIN");
}

static void *load(const char *variable, int flags) {
    EXPECT(getenv(variable));
    void *plugin = dlopen(getenv(variable), RTLD_NOW | flags);
    EXPECT(plugin);
    return plugin;
}

/* The plugin leaves a zero, which is also what was there before it came. */
static void expect_initialised(const char *variable) {
    coro *older = performer(NULL);
    coro_free(suspended_echo(NULL));
    void *plugin = load(variable, 0);
    EXPECT((count_in_plugin = dlsym(plugin, "take")));
    expect_fresh(use_plugin, 1);
    EXPECT_YIELD(older, use_plugin, 1);
    coro_free(older);
    expect_fresh(use_plugin, 1);
    EXPECT_EQUAL(dlclose(plugin), 0);
}

RULE(initialised_plugin, 0, "a late thread-local starts with its value, though the last left 0") {
    expect_initialised("TAKING_PLUGIN");
    expect_initialised("TAKING_PLUGIN");
}

RULE(plugin_made_static, 0, "so does one that a later library moves into the static room") {
    load("TOKEN_PLUGIN", RTLD_GLOBAL);
    expect_initialised("BORROWING_PLUGIN");
}

static void *find_ctype_table(coro *self) {
    (void)self;
    return (void *)*__ctype_toupper_loc();
}

RULE(global_locale, 0, "one made after setlocale has that locale's character tables") {
    const char *locales[] = {"C", "C.UTF-8", "C"};
    for (int i = 0; i < 3; i++) {
        void *before = find_ctype_table(NULL);
        EXPECT(setlocale(LC_CTYPE, locales[i]));
        EXPECT(!i || find_ctype_table(NULL) != before);
        expect_fresh(find_ctype_table, NUMBER(find_ctype_table(NULL)));
    }
}
