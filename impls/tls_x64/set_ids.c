/* setuid, setgid and their relatives. The kernel changes one thread at a time. So glibc marks the
   descriptor of each thread but the caller, signals those threads, and waits until each handler has
   cleared the mark of the descriptor that it finds through the thread pointer. */
#include "lender.h"

#include <ucontext.h>

typedef struct {
    coro_signal_handler *handler;
    unsigned long flags;
    void (*restorer)(void);
    uint64_t mask;
} kernel_action;

/* Then the signal came as tgkill returned, with its arguments still in their registers. */
CORO_UNSANITIZED static bool sent_by_itself(const ucontext_t *interrupted, pid_t pid, pid_t tid) {
    const greg_t *registers = interrupted->uc_mcontext.gregs;
    /* Other signals may have come at the same moment, and have their handlers about to start. */
    while (!registers[REG_RAX] && registers[REG_RDX] == registers[REG_RSP] + (greg_t)sizeof(void *))
        registers = ((const ucontext_t *)registers[REG_RDX])->uc_mcontext.gregs;
    return !registers[REG_RAX] && (int)registers[REG_RDI] == pid &&
           (int)registers[REG_RSI] == tid && (int)registers[REG_RDX] == CORO_SIGSETXID;
}

/* The mark to clear is the carrier's, even while it runs a coroutine. If that coroutine is the
   caller, the carrier will make the change itself at the end, and glibc passes over the lender.
   So the lender answers in the carrier's place, and each kernel thread changes exactly once. */
CORO_UNSANITIZED static void on_set_ids(int number, siginfo_t *info, void *interrupted) {
    coro_identity here = coro_identity_here;
    char *ours = coro_thread_pointer(),
         *carriers = here.lender ? here.carrier->thread_pointer : ours;
    if (here.lender && sent_by_itself(interrupted, info->si_pid, here.carrier->tid)) {
        coro_lender_set_ids_as(here.lender, carriers, info);
        return;
    }
    coro_set_thread_pointer(carriers);
    coro_lending_state()->glibcs_set_ids(number, info, interrupted);
    coro_set_thread_pointer(ours);
}

/* glibc has installed its handler by the time that a second thread runs. Its sigaction refuses the
   signal. */
void coro_wrap_set_ids(void) {
    kernel_action action = {0};
    coro_syscall(SYS_rt_sigaction, CORO_SIGSETXID, 0, (long)&action, sizeof action.mask);
    if (!(action.flags & SA_SIGINFO))
        coro_fatal("this glibc does not change ids as 2.35 and 2.36 do, so setgid could hang");
    coro_lending_state()->glibcs_set_ids = action.handler;
    action.handler = on_set_ids;
    action.mask = UINT64_MAX; /* no other handler may find the thread pointer changed */
    coro_syscall(SYS_rt_sigaction, CORO_SIGSETXID, (long)&action, 0, sizeof action.mask);
}
