/* Every stack has its guard, whatever the kernel offers, and none can be executed. */
#include "ours.h"

#include <sys/mman.h>
#include <sys/syscall.h>

enum { GUARD_INSTALL = 102, SPARE_MAPPINGS = 300, MOST_MAPPINGS = 1 << 21 };

static enum { AS_IT_IS, REFUSES_GUARDS, IGNORES_GUARDS } kernel;
static int guards_asked_for;

/* Takes the place of the C library's. */
int madvise(void *start, size_t size, int advice) {
    if (advice != GUARD_INSTALL || kernel == AS_IT_IS)
        return (int)syscall(SYS_madvise, start, size, advice);
    guards_asked_for++;
    errno = EINVAL;
    return kernel == REFUSES_GUARDS ? -1 : 0;
}

/* As a preloaded sandbox or tracer does, it reads the path that it is given. */
int access(const char *path, int mode) {
    return *path ? faccessat(AT_FDCWD, path, mode, 0) : -1;
}

RULE(guards, 0, "fresh and recycled stacks of any size have a guard") {
    needs_our_stacks();
    for (int round = 0; round < 2; round++) {
        for (size_t power = 1; power <= 4 << 20; power *= 4) {
            size_t size = power + (size_t)round;
            coro *c = suspended_echo(&(coro_options){.stack_size = size});
            EXPECT(coro_stack_bounds(c).size >= size);
            EXPECT(is_guarded(c));
            coro_free(c);
        }
    }
}

/* Splits one mapping until the kernel refuses, and then gives a few pieces back. */
static void use_up_mappings(void) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t pages = (size_t)number_in("/proc/sys/vm/max_map_count", "") + 2;
    if (pages > MOST_MAPPINGS / (sizeof(void *) == 4 ? 8 : 1))
        not_applicable("vm.max_map_count is too high to be reached");
    char *start = mmap(NULL, pages * page, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    EXPECT(start != MAP_FAILED);
    for (size_t i = 0; i < pages && mprotect(start + i * page, page, PROT_READ) == 0; i += 2)
        continue;
    EXPECT_EQUAL(munmap(start, SPARE_MAPPINGS * page), 0);
}

static void expect_guards_until_enomem(void) {
    static coro *all[SPARE_MAPPINGS];
    needs_a_stack_each();
    needs_real_kernel();
    use_up_mappings();
    int count = 0;
    while (count < SPARE_MAPPINGS && (all[count] = coro_new(echo, NULL, NULL)))
        count++;
    EXPECT_EQUAL(errno, ENOMEM);
    EXPECT(guards_asked_for > 0 && count > SPARE_MAPPINGS / 4 && count < SPARE_MAPPINGS);
    for (int i = 0; i < count; i++) {
        EXPECT(is_guarded(all[i]));
        EXPECT_YIELD(all[i], 0, NULL);
        coro_free(all[i]);
    }
    EXPECT(is_guarded(suspended_echo(NULL)));
}

RULE(old_kernel, 0, "without guard regions, running out of mappings gives ENOMEM") {
    kernel = REFUSES_GUARDS;
    expect_guards_until_enomem();
}

RULE(lying_kernel, 0, "where guard regions succeed and do nothing, stacks are guarded anyway") {
    kernel = IGNORES_GUARDS;
    expect_guards_until_enomem();
}

static void *is_stack_executable(coro *self) {
    (void)self;
    FILE *maps = fopen("/proc/self/maps", "r");
    EXPECT(maps);
    unsigned long low, high;
    char permissions[5] = "";
    // NOLINTNEXTLINE(cert-err34-c): the kernel wrote these numbers
    while (fscanf(maps, "%lx-%lx %4s%*[^\n]", &low, &high, permissions) == 3)
        if (coro_stack_pointer() - low < high - low)
            break;
    EXPECT(!feof(maps));
    fclose(maps);
    return VALUE(permissions[2] == 'x');
}

RULE(not_executable, 0, "a coroutine's stack is not executable") {
    EXPECT_YIELD(performer(NULL), is_stack_executable, false);
}
