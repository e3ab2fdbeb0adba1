#include "known.h"
#include "code/registers.h"

#include <search.h>
#include <string.h>

typedef struct {
    const char *names; /* with spaces between */
    role role;
    unsigned callback;
} knowledge;

static const knowledge by_name[] = {
    {"abort exit _exit _Exit quick_exit err errx verr verrx pthread_exit thrd_exit __assert_fail "
     "__assert_perror_fail __stack_chk_fail __chk_fail __fortify_fail __libc_fatal _Unwind_Resume "
     "__pthread_unwind_next __cxa_throw __cxa_rethrow __cxa_bad_cast __cxa_bad_typeid "
     "__cxa_call_unexpected __cxa_call_terminate __cxa_throw_bad_array_new_length _ZSt9terminatev "
     "g_assertion_message_expr coro_fatal coro_abandon coro_abandon_redirected",
     NEVER_RETURNS, 0},
    {"swapcontext libucontext_swapcontext jump_fcontext ontop_fcontext", SWITCHES, 0},
    {"coro_context_resume coro_context_suspend coro_context_transfer coro_swap", BACKEND_SWITCH, 0},
    {"setjmp _setjmp sigsetjmp __sigsetjmp", SETS_JUMP, 0},
    {"getcontext", GETS_CONTEXT, 0},
    {"longjmp _longjmp siglongjmp __longjmp_chk setcontext", JUMPS_AWAY, 0},
    {"__tls_get_addr __emutls_get_address __h_errno_location __res_state __ctype_b_loc "
     "__ctype_tolower_loc __ctype_toupper_loc inet_ntoa",
     GIVES_ADDRESS, 0},
    {"__errno_location coro_errno_address", GIVES_ERRNO, 0},
    {"__cxa_get_globals __cxa_get_globals_fast", GIVES_EXCEPTIONS, 0},
    {"pthread_self thrd_current coro_thread_self", GIVES_SELF, 0},
    {"pthread_equal thrd_equal", COMPARES_THREADS, 0},
    {"pthread_mutex_lock pthread_rwlock_rdlock pthread_rwlock_wrlock pthread_spin_lock mtx_lock "
     "flockfile "
     "_ZNSt3__15mutex4lockEv _ZNSt3__115recursive_mutex4lockEv _ZNSt3__111timed_mutex4lockEv "
     "_ZNSt3__119__shared_mutex_base4lockEv _ZNSt3__119__shared_mutex_base11lock_sharedEv "
     "g_mutex_lock g_rec_mutex_lock g_rw_lock_reader_lock g_rw_lock_writer_lock",
     TAKES_LOCK, 0},
    {"pthread_mutex_trylock pthread_mutex_timedlock pthread_mutex_clocklock "
     "pthread_rwlock_tryrdlock pthread_rwlock_trywrlock pthread_rwlock_timedrdlock "
     "pthread_rwlock_timedwrlock pthread_rwlock_clockrdlock pthread_rwlock_clockwrlock "
     "pthread_spin_trylock mtx_trylock mtx_timedlock ftrylockfile",
     TRIES_LOCK, 0},
    {"pthread_mutex_unlock pthread_rwlock_unlock pthread_spin_unlock mtx_unlock funlockfile "
     "_ZNSt3__15mutex6unlockEv _ZNSt3__115recursive_mutex6unlockEv _ZNSt3__111timed_mutex6unlockEv "
     "_ZNSt3__119__shared_mutex_base6unlockEv _ZNSt3__119__shared_mutex_base13unlock_sharedEv "
     "g_mutex_unlock g_rec_mutex_unlock g_rw_lock_reader_unlock g_rw_lock_writer_unlock",
     DROPS_LOCK, 0},
    {"__cxa_guard_acquire", TAKES_GUARD, 0},
    {"__cxa_guard_release __cxa_guard_abort", DROPS_GUARD, 0},
    {"__cxa_begin_catch", BEGINS_CATCH, 0},
    {"__cxa_end_catch", ENDS_CATCH, 0},
    {"memcpy memmove memset strcpy strncpy strcat strncat fgets fgets_unlocked getcwd wmemcpy "
     "wmemmove wmemset wcscpy wcsncpy wcscat wcsncat fgetws __memcpy_chk __memmove_chk "
     "__memset_chk __strcpy_chk __strncpy_chk __strcat_chk __strncat_chk __fgets_chk "
     "__fgets_unlocked_chk __getcwd_chk __wmemcpy_chk __wmemmove_chk __wmemset_chk __wcscpy_chk "
     "__wcsncpy_chk __wcscat_chk __wcsncat_chk __fgetws_chk",
     RETURNS_FIRST, 0},
    {"strchr strrchr strchrnul index rindex strstr strcasestr strpbrk strtok strtok_r memchr "
     "memrchr rawmemchr memmem memccpy mempcpy stpcpy stpncpy basename __xpg_basename dirname "
     "strptime wcschr wcsrchr wcsstr wcspbrk wmemchr __mempcpy_chk __stpcpy_chk __stpncpy_chk",
     RETURNS_WITHIN, 0},
    {"realpath __realpath_chk gmtime_r localtime_r asctime_r ctime_r strerror_r", RETURNS_SECOND,
     0},
    {"inet_ntop", RETURNS_THIRD, 0},
    {"strtol strtoul strtoll strtoull strtoimax strtoumax strtof strtod strtold __isoc23_strtol "
     "__isoc23_strtoul __isoc23_strtoll __isoc23_strtoull __isoc23_strtoimax __isoc23_strtoumax",
     STORES_END, 0},
    {"pthread_create", MAKES_THREAD, RDX},
    {"thrd_create", MAKES_THREAD, RSI},
    {"pthread_once call_once", RUNS_ONCE, RSI},
    {"_ZNSt3__111__call_onceERVmPvPFvS2_E", RUNS_ONCE, RDX},
    {"dl_iterate_phdr", RUNS_CALLBACK, RDI},
    {"ftw ftw64 nftw nftw64 twalk twalk_r tdestroy", RUNS_CALLBACK, RSI},
    {"tsearch tfind tdelete", RUNS_CALLBACK, RDX},
    {"qsort qsort_r", RUNS_CALLBACK, RCX},
    {"bsearch lfind lsearch", RUNS_CALLBACK, R8},
};

#define FIBERS "_ZN5boost6fibers"

static const struct {
    const char *prefix;
    role role;
} by_prefix[] = {
    {"coro_refuse_self", REFUSES_SELF},
    {"coro_resume_claim", CLAIMS},
    {"_ZN5boost7context6detail13jump_fcontext", SWITCHES},
    {"_ZN5boost7context6detail14ontop_fcontext", SWITCHES},
    {FIBERS "7context5yield", SWITCHES},
    {FIBERS "7context6resume", SWITCHES},
    {FIBERS "7context7suspend", SWITCHES},
    {FIBERS "7context10wait_until", SWITCHES},
    {FIBERS "7context4join", SWITCHES},
    {FIBERS "5fiber4join", SWITCHES},
    {FIBERS "7barrier4wait", SWITCHES},
    {FIBERS "10wait_queue16suspend_and_wait", SWITCHES},
    {FIBERS "10wait_queue22suspend_and_wait", SWITCHES},
    {FIBERS "5mutex4lock", SWITCHES},
    {FIBERS "11timed_mutex4lock", SWITCHES},
    {FIBERS "11timed_mutex15try_lock_until", SWITCHES},
    {FIBERS "15recursive_mutex4lock", SWITCHES},
    {FIBERS "21recursive_timed_mutex4lock", SWITCHES},
    {FIBERS "21recursive_timed_mutex15try_lock_until", SWITCHES},
};

static const knowledge *knowledge_of(const char *name) {
    static struct hsearch_data table;
    ENTRY *found;
    if (!table.table) {
        allocated(hcreate_r(1024, &table) ? &table : NULL);
        for (size_t i = 0; i < sizeof by_name / sizeof *by_name; i++) {
            words names = split(by_name[i].names, ' ');
            LIST_FOR_EACH (one, names)
                hsearch_r((ENTRY){(char *)one, (void *)&by_name[i]}, ENTER, &found, &table);
        }
    }
    return hsearch_r((ENTRY){(char *)name, NULL}, FIND, &found, &table) ? found->data : NULL;
}

/* std::__throw_length_error and the like, of libstdc++ and libc++. */
static bool is_thrower(const char *name) {
    const char *rest = starts_with(name, "_ZSt")        ? name + strlen("_ZSt")
                       : starts_with(name, "_ZNSt3__1") ? name + strlen("_ZNSt3__1")
                                                        : "";
    return starts_with(rest + strspn(rest, "0123456789"), "__throw_");
}

role role_of(const char *name) {
    const knowledge *known = knowledge_of(name);
    if (known)
        return known->role;
    for (size_t i = 0; i < sizeof by_prefix / sizeof *by_prefix; i++)
        if (starts_with(name, by_prefix[i].prefix))
            return by_prefix[i].role;
    return is_thrower(name) ? NEVER_RETURNS : UNKNOWN;
}

bool locks_several(const char *name) {
    return name && (starts_with(name, "_ZSt4lockI") || starts_with(name, "_ZNSt3__14lock") ||
                    starts_with(name, "_ZNSt8__detail11__lock_implI"));
}

unsigned callback_register(const char *name) {
    const knowledge *known = knowledge_of(name);
    return known ? known->callback : RAX;
}

sentence sentence_at(const image *in, uint64_t address) {
    static const struct {
        const char *text;
        sentence meaning;
    } sentences[] = {
        {"yield or transfer with a `self` that is not the running coroutine", SAYS_WRONG_SELF},
        {"resuming a coroutine that is running", SAYS_RESUMING},
        {"freeing a coroutine that is running", SAYS_RESUMING},
        {"out of memory while unwinding a coroutine to free it", SAYS_RESUMING},
        {"the backend ran a coroutine that had finished", SAYS_RESUMING},
        {"a macro body was called directly", SAYS_STACKLESS},
        {"out of memory while copying a coroutine's stack", SAYS_COPYING},
    };
    char first;
    if (read_bytes(in, address, &first, 1))
        for (size_t i = 0; i < sizeof sentences / sizeof *sentences; i++)
            if (first == sentences[i].text[0] && has_text_at(in, address, sentences[i].text))
                return sentences[i].meaning;
    return SAYS_NOTHING;
}
