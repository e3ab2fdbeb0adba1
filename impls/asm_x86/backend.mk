about    := inline assembly in a 32-bit x86 program
style    := 2aa5d8 s
arch     := x86_64
abi      := -m32 -msse2 -idirafter /usr/include/x86_64-linux-gnu
packages := libc6-dev-i386 lib32gcc-$(GCC_MAJOR)-dev lib32stdc++-$(GCC_MAJOR)-dev
# There is no 32-bit ThreadSanitizer, and valgrind needs debug symbols from another architecture.
tools    := address undefined
variants := ret
ifeq ($(variant),ret)
about    := the 2003 form as it was: 32-bit, out of line, push, swap, pop, return
quick    := no
cflags   := -DCORO_RETURN_SWITCH
endif
