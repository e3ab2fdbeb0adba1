# What a worker needs to time a wrapped library as a loop that calls it directly would. It compiles
# the wrapper again for itself, so the installed library holds ordinary code for any compiler.
WRAPPED := harness/worker/wrapped
wrapped.sources := $(if $(libs),$(WRAPPED)/plain_c.c) $(if $(lto),$(WRAPPED)/inlined.c)
parts += wrapped
worker.parts += wrapped
worker.fields += $(call field,wrapper_is_a_call,$(wrapper_is_a_call))

# gcc inlines a recursion that is small enough, and so saves it the returns that a library's switch
# makes the CPU mispredict. Our checks alone would take it over the limit. This is the one of -O3.
ifneq ($(if $(is_clang),,$(libs)$(lto)),)
workloads.flags += --param=max-inline-insns-auto=30
endif

ifneq ($(lto),)
inlining := $(lto)
ifeq ($(is_clang)$(filter -fexceptions,$(user_cflags) $(cflags)),)
inlining += $(if $(call cxx_in,$(backend.sources)),-fexceptions -DEXCEPTIONS_ARE_FOR_INLINING)
endif
workloads.flags += $(inlining) -include $(WRAPPED)/inline_calls.h
wrapped.flags := $(inlining) -DCORO_NO_BODIES_HERE
wrapper.sources := $(backend.sources)
wrapper.flags := $(lto) -DCORO_NO_BODIES_HERE $(source_cflags)
parts += wrapper
worker.parts += wrapper
worker.flags += $(lto)
endif
