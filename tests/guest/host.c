/* host here|elsewhere PLUGIN...: each plugin uses a coroutine of the one before it, on the thread
   that made it or on another. With plugin.c linked in, the first comes from the host itself.
   host alone PLUGIN...: each uses its own. */
#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

__attribute__((weak)) void *make(void);

static void *(*plugins_make)(void);
static bool (*plugins_use)(void *);

/* Uses one of its own first, so that this thread is known to the plugin. */
static void *use_both(void *theirs) {
    if (!plugins_use(plugins_make()) || (theirs && !plugins_use(theirs)))
        exit(1);
    return NULL;
}

int main(int argc, char **argv) {
    void *theirs = make ? make() : NULL;
    for (int i = 2; i < argc; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW);
        if (!plugin)
            return puts(dlerror()), 1;
        *(void **)&plugins_make = dlsym(plugin, "make");
        *(void **)&plugins_use = dlsym(plugin, "use");
        pthread_t thread;
        if (theirs && !strcmp(argv[1], "elsewhere") &&
            !pthread_create(&thread, NULL, use_both, theirs))
            pthread_join(thread, NULL);
        else
            use_both(theirs);
        theirs = strcmp(argv[1], "alone") ? plugins_make() : NULL;
    }
}
