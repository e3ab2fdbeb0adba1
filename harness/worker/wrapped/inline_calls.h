/* Comes before each workload in the worker of a backend whose switch is in a source file. */
#define coro_context_resume inlined_resume
#define coro_context_suspend inlined_suspend
#define coro_context_transfer inlined_transfer

/* gcc inlines C++ that handles exceptions only into code that is built with them. The workloads in
   C still throw none, so they keep the path through coro.h that they have on other backends. */
#if defined EXCEPTIONS_ARE_FOR_INLINING && !defined __cplusplus
#undef __EXCEPTIONS
#endif
