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

/* Where the loader keeps the address of its table of modules with thread-locals. */
static char *const *find_slot_table(void *libc) {
    char *const *loader = dlsym(libc, "__nptl_rtld_global");
    const field *table = dlsym(libc, "_thread_db_rtld_global__dl_tls_dtv_slotinfo_list");
    return loader && table ? (char *const *)(*loader + table->at) : NULL;
}

/* The loader gives each module with thread-locals the first free slot of a table. Those that came
   with the program are of its first generation. A slot that dlopen has used is never all zeros
   again. */
static const size_t *find_first_late_slot(void *libc, const char *table) {
    static const size_t unknown[2] = {1, 1};
    const field *slots = dlsym(libc, "_thread_db_dtv_slotinfo_list_slotinfo");
    const field *generation = dlsym(libc, "_thread_db_dtv_slotinfo_gen");
    const field *module = dlsym(libc, "_thread_db_dtv_slotinfo_map");
    if (!slots || !generation || !module || slots->bits != sizeof unknown * CHAR_BIT)
        return unknown;
    const char *slot = table + slots->at;
    do
        slot += slots->bits / CHAR_BIT;
    while (*(void **)(slot + module->at) && *(size_t *)(slot + generation->at) <= 1);
    return (const size_t *)slot;
}

/* No table describes these words, so they are held to what we know from elsewhere. */
static bool loader_tls_is_credible(const coro_glibc *found) {
    const coro_loader_tls *tls = found->loader_tls;
    size_t own_generation = **(size_t **)(coro_thread_pointer() + found->dtv_at);
    return tls->static_used >= (size_t)-found->own_tls.at &&
           tls->static_used <= found->static_tls.size && tls->generation >= own_generation &&
           tls->generation < (uintptr_t)tls->first_dtv;
}

static const char *look(coro_glibc *found) {
    static const char unfamiliar[] = "this glibc does not describe its threads as 2.35 and 2.36 do";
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
    const field *priority = dlsym(libc, "_thread_db_pthread_schedparam_sched_priority");
    const field *dtv = dlsym(libc, "_thread_db_pthread_dtvp");
    void (*static_size)(size_t * size, size_t * alignment) = dlsym(libc, "_dl_get_tls_static_info");
    char *const *slot_table = find_slot_table(libc);
    /* setlocale keeps this up to date for old programs. */
    found->ctype_table = dlvsym(libc, "__ctype_b", "GLIBC_2.2.5");
    found->live_threads = dlsym(libc, "__nptl_nthreads");
    found->malloc = dlsym(libc, "malloc");
    found->free = dlsym(libc, "free");
    if (!descriptor_size || !tid || !cancelling || !last || !keys || !priority || !dtv ||
        !static_size || !slot_table || !found->ctype_table || !found->live_threads ||
        cancelling->at < tid->at || last->at != keys->at + keys->bits / CHAR_BIT + sizeof(bool))
        return unfamiliar;

    size_t size, alignment;
    static_size(&size, &alignment);
    size -= *descriptor_size;
    found->static_tls = (coro_span){-(ptrdiff_t)size, size};
    /* The list of robust mutexes that it holds, and its cleanup handlers, lie between these. */
    found->descriptor =
        (coro_span){tid->at, cancelling->at + cancelling->bits / CHAR_BIT - tid->at};
    /* The byte after the table of keys says that one has been set. */
    found->after_keys_at = last->at;
    found->cancel_state_at = cancelling->at;
    found->joiner_at = priority->at - 2 * (ptrdiff_t)sizeof(void *); /* then the result */
    found->dtv_at = dtv->at;
    found->errno_at = span_of(&errno, 0).at;
    dl_iterate_phdr(note_thread_locals, found);
    found->late_slot = find_first_late_slot(libc, *slot_table);
    found->loader_tls = (const coro_loader_tls *)(slot_table + 1);
    return loader_tls_is_credible(found) ? NULL : unfamiliar;
}

static coro_glibc known;

const coro_glibc *coro_know_glibc(void) {
    static bool has_looked;
    if (CORO_UNLIKELY(!has_looked)) {
        known.obstacle = look(&known);
        has_looked = true;
    }
    return &known;
}

/* A module can be given static room later than it was loaded, and with no new generation. */
coro_era coro_era_now(void) {
    return (coro_era){__atomic_load_n(known.ctype_table, __ATOMIC_RELAXED),
                      __atomic_load_n(&known.loader_tls->generation, __ATOMIC_RELAXED),
                      __atomic_load_n(&known.loader_tls->static_used, __ATOMIC_RELAXED)};
}

bool coro_lender_is_stale(const coro_lender *lender) {
    coro_era now = coro_era_now(), then = lender->born_in;
    return lender->spoiled || __atomic_load_n(lender->cancel_state, __ATOMIC_RELAXED) ||
           now.ctype_table != then.ctype_table || now.tls_generation != then.tls_generation ||
           now.static_tls_used != then.static_tls_used;
}

/* At load, when nothing else is running and the loader's lock is safe to take. */
__attribute__((constructor(101))) static void look_at_load(void) {
    coro_know_glibc();
    coro_find_thread_calls();
}

const char *coro_context_obstacle(void) {
    return coro_know_glibc()->obstacle;
}
