about   := the asm_x64 switch plus the thread pointer: each coroutine has a sleeping thread's identity and memory
style   := 7a1fa2 *
arch    := x86_64
uses    := asm_x64
header  := gnu/libc-version.h sys/rseq.h
missing := needs glibc 2.35 or later, whose threads it borrows
# With exceptions, pthread_cleanup_push catches an unwind only on its own chain of calls.
source_cflags := -fno-exceptions
# Valgrind cannot run wrfsbase.
tools   := address undefined thread
