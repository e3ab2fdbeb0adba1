/* Loads each plugin, and runs the last one's main. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv) {
    void *plugin = NULL;
    for (int i = 1; i < argc; i++)
        plugin = dlopen(argv[i], RTLD_NOW);
    int (*its_main)(int, char **) = plugin ? (__typeof__(its_main))dlsym(plugin, "main") : NULL;
    return its_main ? its_main(argc, argv) : 1;
}
