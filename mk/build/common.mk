# What the harness's programs and each backend's have in common: findings, and lists of sources.
include mk/text.mk
# Only `make -n` gets here without findings.
cc := $(CC)
user_cflags := $(CFLAGS)
include $(wildcard $(work)/config.mk)

# $(call attempt,file) starts a sub-make whose errors are kept in that file and stop nothing.
attempt = $(if $(DRY_RUN),,mk/build/attempt.sh $1) $(MAKE)

# A source with .cxx20. in its name is C++20. Where that does not build it is compiled as C, in
# which it says what is missing. Without exceptions it loads no library, and without jump tables
# gcc's coroutines resume sooner.
CXX20_FLAGS := -fno-exceptions -fno-jump-tables
cxx20_in = $(strip $(foreach one,$1,$(if $(findstring .cxx20.,$(notdir $(one))),$(one))))
is_clang = $(findstring clang,$(compiler))
cxx_in = $(filter-out $(if $(has_cxx20),,$(call cxx20_in,$1)),$(filter %.cc %.cpp,$1))
language = $(if $(call cxx_in,$1),-std=gnu++$(if $(call cxx20_in,$1),20 $(CXX20_FLAGS),17),$\
    $(if $(call cxx20_in,$1),-xc )-std=gnu11)
# $(call find,folders,stem): the sources that this toolchain can compile, and those that it cannot.
find_any = $(sort $(wildcard $(foreach folder,$1,$(addprefix $(folder)/$2.,c cc cpp))))
find = $(filter-out $(if $(has_cxx),,$(call cxx_in,$(find_any))),$(find_any))
left_out = $(call field,left_out,$(if $(has_cxx),,$(notdir $(call cxx_in,$1))))

# A workload is a folder, or files that lie directly in one of these places.
WORKLOADS_AT := $(foreach place,harness $(EXTRA),$(place)/workloads $(place)/workloads/*)
ifneq ($(COROBENCH_FIRST_TABLE_ONLY),)
jobs := $(wildcard harness/workloads/*/*.job.c)
others := $(filter-out $(dir $(shell grep -l CASE_HEADLINE $(jobs))),$(dir $(jobs)))
WORKLOADS_AT := $(filter-out $(others:%/=%),$(wildcard $(WORKLOADS_AT)))
endif
WORKLOAD_FLAGS := -Icoro -Icoro/backend -Iharness/worker -Iharness/workloads $(workloads_flags)

# Inputs and known answers use no coroutine, so workers of the usual ABI share these objects.
jobs.sources := $(call find,$(WORKLOADS_AT),*.job) $(call find,harness/worker,*)
