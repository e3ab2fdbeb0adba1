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

static int find_errnos_module(struct dl_phdr_info *module, size_t size, void *found) {
    (void)size;
    for (int i = 0; i < module->dlpi_phnum; i++) {
        const ElfW(Phdr) *part = &module->dlpi_phdr[i];
        if (part->p_type == PT_TLS &&
            (uintptr_t)&errno - (uintptr_t)module->dlpi_tls_data < part->p_memsz)
            *(coro_span *)found = span_of(module->dlpi_tls_data, part->p_memsz);
    }
    return 0;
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
    dl_iterate_phdr(find_errnos_module, &found->own_tls);
    if (!descriptor_size || !tid || !cancelling || !last || !keys || !dtv || !static_size ||
        !found->live_threads || !found->own_tls.size || cancelling->at < tid->at ||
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
