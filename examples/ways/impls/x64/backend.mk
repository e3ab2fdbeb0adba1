# asm_x64 again, reached in each way that a program can reach it. See docs/speed.md.
arch     := x86_64
uses     := asm_x64
variants := cxx plugin shared haswell native Os
about    := asm_x64 $(or $(how.$(variant)),from plain C)

how.cxx     := from C++, whose inline code is that of C with -fexceptions
how.plugin  := linked into a shared object
how.shared  := as a shared library
how.haswell := with -march=haswell
how.native  := with -march=native
how.Os      := at -Os

cflags.cxx     := -fexceptions
cflags.plugin  := -fPIC
cflags.shared  := -DCORO_SHARED_LIBRARY
cflags.haswell := -march=haswell
cflags.native  := -march=native
cflags.Os      := -Os
cflags := $(cflags.$(variant))

ifeq ($(variant),cxx)
libs := -Wl,--no-as-needed -lstdc++
endif
