about    := inline x86-64 assembly that leaves by a jump
style    := 0067b1 o
arch     := x86_64
native   := yes
variants := ret
ifeq ($(variant),ret)
about    := the 2003 form on x86-64: out of line, push, swap, pop, return
quick    := no
native   :=
cflags   := -DCORO_RETURN_SWITCH
endif
