about := x86-64 assembly; coroutines share one stack and are copied out when displaced
style := 00926b P
arch  := x86_64
uses  := asm_x64
# Only what lies above the stack pointer is copied.
cflags := -mno-red-zone
# AddressSanitizer and ThreadSanitizer cannot follow frames that move.
tools := undefined valgrind
