/* Whether this process can lend threads, and where glibc keeps what belongs to one. */
#include "lender.h"

#include <dlfcn.h>
#include <errno.h>
#include <gnu/lib-names.h>
#include <limits.h>
#include <link.h>
#include <sys/auxv.h>

enum { HAS_FSGSBASE = 1 << 1 }; /* in AT_HWCAP2 */

typedef struct {
    uint32_t bits, count, at;
} field;

static coro_span span_of(const void *ours, size_t size) {
    return (coro_span){(ptrdiff_t)((uintptr_t)ours - (uintptr_t)coro_thread_pointer()), size};
}

static int note_thread_locals(struct dl_phdr_info *module, size_t size, void *arg) {
    (void)size;
    coro_glibc *found = arg;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        if (module->dlpi_phdr[i].p_type != PT_TLS)
            continue;
        coro_span block = span_of(module->dlpi_tls_data, module->dlpi_phdr[i].p_memsz);
        if ((size_t)(found->errno_at - block.at) < block.size)
            found->own_tls = block;
        if (block.at >= found->static_tls.at && block.at < found->first_tls_at)
            found->first_tls_at = block.at;
    }
    return 0;
}

/* The loader gives each module with thread-locals the first free slot of a table. Those that came
   with the program are of its first generation. A slot that dlopen has used is never all zeros
   again. */
static const size_t *find_first_late_slot(void *libc) {
    static const size_t unknown[2] = {1, 1};
    char *const *loader = dlsym(libc, "__nptl_rtld_global");
    const field *table = dlsym(libc, "_thread_db_rtld_global__dl_tls_dtv_slotinfo_list");
    const field *slots = dlsym(libc, "_thread_db_dtv_slotinfo_list_slotinfo");
    const field *generation = dlsym(libc, "_thread_db_dtv_slotinfo_gen");
    const field *module = dlsym(libc, "_thread_db_dtv_slotinfo_map");
    if (!loader || !table || !slots || !generation || !module ||
        slots->bits != sizeof unknown * CHAR_BIT)
        return unknown;
    const char *slot = *(char **)(*loader + table->at) + slots->at;
    do
        slot += slots->bits / CHAR_BIT;
    while (*(void **)(slot + module->at) && *(size_t *)(slot + generation->at) <= 1);
    return (const size_t *)slot;
}

static const char *look(coro_glibc *found) {
    if (!(getauxval(AT_HWCAP2) & HAS_FSGSBASE))
        return "this CPU, kernel or emulator does not let a program set its thread pointer "
               "(FSGSBASE, Linux 5.9)";
    void *libc = dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
    if (!libc)
        return "needs a program that is linked with the shared glibc, not with -static";
    const uint32_t *descriptor_size = dlsym(libc, "_thread_db_sizeof_pthread");
    const field *tid = dlsym(libc, "_thread_db_pthread_tid");
    const field *last = dlsym(libc, "_thread_db_pthread_report_events");
    const field *cancelling = dlsym(libc, "_thread_db_pthread_cancelhandling");
    const field *keys = dlsym(libc, "_thread_db_pthread_specific");
    const field *dtv = dlsym(libc, "_thread_db_pthread_dtvp");
    void (*static_size)(size_t * size, size_t * alignment) = dlsym(libc, "_dl_get_tls_static_info");
    found->live_threads = dlsym(libc, "__nptl_nthreads");
    found->malloc = dlsym(libc, "malloc");
    found->free = dlsym(libc, "free");
    if (!descriptor_size || !tid || !cancelling || !last || !keys || !dtv || !static_size ||
        !found->live_threads || cancelling->at < tid->at ||
        last->at != keys->at + keys->bits / CHAR_BIT + sizeof(bool))
        return "this glibc does not describe its threads as 2.35 and 2.36 do";

    size_t size, alignment;
    static_size(&size, &alignment);
    size -= *descriptor_size;
    found->static_tls = (coro_span){-(ptrdiff_t)size, size};
    /* The list of robust mutexes that it holds, and its cleanup handlers, lie between these. */
    found->descriptor =
        (coro_span){tid->at, cancelling->at + cancelling->bits / CHAR_BIT - tid->at};
    /* The byte after the table of keys says that one has been set. */
    found->after_keys_at = last->at;
    found->dtv_at = dtv->at;
    found->errno_at = span_of(&errno, 0).at;
    dl_iterate_phdr(note_thread_locals, found);
    found->late_slot = find_first_late_slot(libc);
    return NULL;
}

const coro_glibc *coro_know_glibc(void) {
    static coro_glibc found;
    static bool has_looked;
    if (CORO_UNLIKELY(!has_looked)) {
        found.obstacle = look(&found);
        has_looked = true;
    }
    return &found;
}

/* At load, when nothing else is running and the loader's lock is safe to take. */
__attribute__((constructor(101))) static void look_at_load(void) {
    coro_know_glibc();
    coro_find_thread_calls();
}

const char *coro_context_obstacle(void) {
    return coro_know_glibc()->obstacle;
}
