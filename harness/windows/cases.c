/* What is tried on each stack. A case that returns has passed. */
#include "experiment.h"

#include <malloc.h>
#include <setjmp.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define FRAME __attribute__((noinline)) static
/* Defines a case that runs this body in a task. */
#define IN_TASK(name)                                                                              \
    static void name##_body(task *self);                                                           \
    static void name(void) {                                                                       \
        run_task(name##_body, NULL);                                                               \
    }                                                                                              \
    static void name##_body(task *self)

enum { THREADS = 4, TURNS = 2000, BLOCKS = 16, OUR_EXCEPTION = 0x20032003 };

static void expect(bool is_true, const char *otherwise) {
    if (!is_true)
        conclude("wrong", otherwise);
}

static void on_threads(LPTHREAD_START_ROUTINE run) {
    HANDLE threads[THREADS];
    for (int i = 0; i < THREADS; i++)
        if (!(threads[i] = CreateThread(NULL, 0, run, NULL, 0, NULL)))
            conclude("error", "no thread could be made");
    WaitForMultipleObjects(THREADS, threads, TRUE, INFINITE);
}

/* Each block is filled with its size's low byte, and must stay so across many yields. */
static void churn_heap(task *self) {
    unsigned char *blocks[BLOCKS] = {0};
    for (size_t turn = 0; turn < TURNS + BLOCKS; turn++) {
        unsigned char **block = &blocks[turn % BLOCKS];
        for (size_t i = 0, size = *block ? _msize(*block) : 0; i < size; i++)
            expect((*block)[i] == (unsigned char)size, "a block was overwritten");
        free(*block);
        *block = turn < TURNS ? malloc(1 + turn * 7919 % 20000) : NULL;
        expect(*block || turn >= TURNS, "malloc failed");
        if (*block)
            memset(*block, (unsigned char)_msize(*block), _msize(*block));
        yield(self);
    }
}

static void allocate_between(task *self) {
    (void)self;
    void *volatile block = malloc(100);
    free(block);
}

static DWORD WINAPI churn_on_thread(void *unused) {
    (void)unused;
    run_task(churn_heap, allocate_between);
    return 0;
}

static void malloc_beside_threads(void) {
    on_threads(churn_on_thread);
    expect(_heapchk() == _HEAPOK, "the heap is damaged");
}

/* gcc keeps __thread behind TlsGetValue, and so finds it through the TEB. */
static __thread volatile DWORD own_thread;

FRAME void check_thread(task *self) {
    (void)self;
    expect(own_thread == GetCurrentThreadId(), "it saw another thread's value");
}

static void keep_checking_thread(task *self) {
    for (int turn = 0; turn < TURNS; turn++, yield(self))
        check_thread(self);
}

static DWORD WINAPI check_on_thread(void *unused) {
    (void)unused;
    own_thread = GetCurrentThreadId();
    run_task(keep_checking_thread, check_thread);
    return 0;
}

static void thread_locals(void) {
    on_threads(check_on_thread);
}

IN_TASK(cxx_throw) {
    expect(catches_what_it_throws(self, yield), "the handler or the destructor did not run");
}

static volatile bool was_handled;

EXCEPTION_DISPOSITION frame_handler(const EXCEPTION_RECORD *exception) {
    was_handled = exception->ExceptionCode == OUR_EXCEPTION;
    return was_handled ? ExceptionContinueExecution : ExceptionContinueSearch;
}

static void raise_ours(void) {
    RaiseException(OUR_EXCEPTION, 0, 0, NULL);
}

IN_TASK(raise_exception) {
    yield(self);
    call_with_frame_handler(raise_ours);
    expect(was_handled, "the handler was not called");
}

IN_TASK(debug_string) {
    yield(self);
    OutputDebugStringA("corobench\n");
}

IN_TASK(bad_pointer) {
    yield(self);
    const void *unreadable = VirtualAlloc(NULL, 1, MEM_RESERVE, PAGE_NOACCESS);
    expect(IsBadReadPtr(unreadable, 1) && !IsBadReadPtr(self, 1), "it gave the wrong answer");
}

FRAME bool trace_reaches(const void *return_address) {
    void *trace[16];
    for (int i = RtlCaptureStackBackTrace(0, 16, trace, NULL); i--;)
        if (trace[i] == return_address)
            return true;
    return false;
}

IN_TASK(backtrace) {
    yield(self);
    expect(trace_reaches(__builtin_return_address(0)), "the trace lacks the body's caller");
}

IN_TASK(stack_limits) {
    yield(self);
    ULONG_PTR low, high;
    GetCurrentThreadStackLimits(&low, &high);
    expect((ULONG_PTR)&low - low < high - low, "the limits are another stack's");
}

static volatile bool left_its_block;

static LONG WINAPI on_exception(EXCEPTION_POINTERS *exception) {
    if (exception->ExceptionRecord->ExceptionCode == EXCEPTION_STACK_OVERFLOW)
        conclude("ok", "");
    return EXCEPTION_CONTINUE_SEARCH;
}

FRAME void recurse(task *self) {
    volatile char frame[256];
    frame[0] = 1;
    left_its_block = (uintptr_t)frame + sizeof frame < (uintptr_t)heap_stack_of(self);
    if (left_its_block)
        yield(self); /* a verdict needs a stack, and this one is used up */
    else
        recurse(self);
    frame[1] = frame[0];
}

static void check_block(task *self) {
    (void)self;
    expect(!left_its_block, "it overwrote the heap below its stack, and went on");
}

static void overflow(void) {
    AddVectoredExceptionHandler(TRUE, on_exception);
    run_task(recurse, check_block);
    conclude("wrong", "the recursion ended");
}

IN_TASK(large_frame) {
    enum { SIZE = 64 << 10 };
    yield(self);
    FARPROC chkstk = GetProcAddress(GetModuleHandleA("ntdll.dll"), "__chkstk");
    if (!chkstk)
        conclude("error", "ntdll has no __chkstk");
    probe_large_frame(chkstk, SIZE);
    volatile char *frame = _alloca(SIZE);
    frame[0] = frame[SIZE - 1] = 1;
    /* __chkstk touches the pages from the TEB's limit down to the frame, which may be none. */
    if ((uintptr_t)heap_stack_of(self) > (uintptr_t)((NT_TIB *)NtCurrentTeb())->StackLimit)
        conclude("ok", "but its stack lay above the thread's, and one below may fail");
}

FRAME void jump_after_yield(task *self, jmp_buf back) {
    yield(self);
    longjmp(back, 1);
}

IN_TASK(long_jump) {
    jmp_buf back;
    if (!setjmp(back))
        jump_after_yield(self, back);
}

const test_case cases[] = {
    {"malloc", "malloc works, beside threads that do the same", malloc_beside_threads, false},
    {"thread-local", "__thread is the running thread's", thread_locals, false},
    {"cxx-throw", "C++ throws and catches", cxx_throw, false},
    {"raise", "RaiseException reaches a frame's handler", raise_exception, false},
    {"debug-string", "OutputDebugString returns", debug_string, false},
    {"bad-pointer", "IsBadReadPtr answers", bad_pointer, false},
    {"backtrace", "RtlCaptureStackBackTrace sees the callers", backtrace, false},
    {"stack-limits", "GetCurrentThreadStackLimits is true", stack_limits, false},
    {"overflow", "an overflow is reported as one", overflow, false},
    {"large-frame", "a 64 KiB frame gets past ntdll's __chkstk", large_frame, true},
    {"longjmp", "longjmp works within the stack", long_jump, true},
    {0},
};
