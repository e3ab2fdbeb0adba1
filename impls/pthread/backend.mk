about    := a thread each, with a condition variable; both threads on one CPU
style    := d1430f p
switches_stacks := no
role     := $(if $(variant),,threads)
variants := spread
ifeq ($(variant),spread)
about    := a thread each, with a condition variable; the two threads on two CPUs
quick    := no
cflags   := -DCORO_PTHREAD_SPREAD
endif
