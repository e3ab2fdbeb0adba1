# The programs of one BACKEND. A goal is a name for some of them.
out  := $(BUILD)/backends/$(BACKEND)
work := $(BUILD)/work/backends/$(BACKEND)
include mk/build/common.mk

target_flags := $(abi) $(stack_probes) $(cflags) $(includes) -DCORO_LIBRARY=$(library)

# Position-independent, so that the library that is measured is the one that is installed.
LIBRARY := $(out)/library/libcoro.a
core.sources := coro/library.c $(wildcard coro/arch/*.c) \
    $(if $(switches_stacks),coro/arch/no_shadow_stack.S)
core.flags := -fPIC -fno-semantic-interposition -fvisibility=default -fasynchronous-unwind-tables
backend.sources := $(wildcard $(addprefix $(firstword $(folders))/*.,c S cc cpp))
backend.flags := $(core.flags) -DCORO_NO_BODIES_HERE $(source_cflags)
library/libcoro.a.parts := core backend
parts := core backend
programs := library/libcoro.a library/libcoro.so
goal.library := library/libcoro.a

# Programs inline the control block's layout, so each version has a soname of its own. Its data
# must stay open to interposition. A backend's `libs` may be unfit for a shared object.
library/libcoro.so.parts := core backend
library/libcoro.so.flags := -shared -Wl,-z,nodelete \
    -Wl,-soname,libcorobench-$(BACKEND)-shared.so.$(strip $(file <VERSION))
library/libcoro.so.ldflags := $(subst -functions-functions,-functions,\
    $(subst -Bsymbolic,-Bsymbolic-functions,$(user_ldflags)))
library/libcoro.so.libs := $(libs)
library/libcoro.so.optional := $(LIBRARY)
goal.shared := $(if $(foreign),,library/libcoro.so)

# Every workload, bound to the backend at compile time. An emulated backend is never timed.
worker_sources = $(filter-out $(call $1,$(WORKLOADS_AT),*.job) \
    $(call $1,$(WORKLOADS_AT),*.baselines),$(call $1,$(WORKLOADS_AT),*))
workloads.sources := $(call worker_sources,find)
workloads.flags := $(WORKLOAD_FLAGS)
jobs.flags := $(WORKLOAD_FLAGS)
jobs.work := $(if $(abi),,$(BUILD)/work/harness)
worker.kind := worker
worker.is_timed := yes
worker.parts := workloads jobs
worker.inputs := $(LIBRARY)
worker.libs := $(libs) $(workloads_libs) -lm
worker.fields = $(call left_out,$(call worker_sources,find_any))
worker.announced := $(BACKEND)
parts += workloads $(if $(abi),jobs)
programs += worker
goal.worker := $(if $(emulator),,worker)
include mk/build/wrapped.mk
# The make above this one builds the shared objects, or under -n only says that it would.
$(if $(DRY_RUN),$(BUILD)/work/harness/jobs/%.o): ;

# $(eval $(call suite,goal,folder)): one program that runs the folder's rules. The driver waits for
# the conformance suite before it times anything, so the rules are compiled with the runner, as one.
# The archive is linked whole, as `ar` cannot index every compiler's link-time optimised objects.
define suite
$1-rules.sources := harness/conformance/runner.c
$1-rules.flags := $(addprefix -include ,$(sort $(wildcard $2/*.c)))
$1.parts := $1-rules
$1.flags := -Wl,--whole-archive
$1.inputs := $(LIBRARY)
$1.libs := -Wl,--no-whole-archive $$(libs) -lm
parts += $1-rules
programs += $1
goal.$1 := $1
endef
$(eval $(call suite,conformance,harness/conformance/rules))
conformance.kind := conformance
-include tests/suites.mk
# For examples/ways, which links some workers in ways of its own.
-include $(EXTRA:%=%/worker.mk)

include mk/build/probers.mk
include mk/build/rules.mk

goals := $(patsubst goal.%,%,$(filter goal.%,$(.VARIABLES)))
.PHONY: $(goals)
$(goals): $$(addprefix program/,$$(goal.$$@))
	@$(or $(afterwards.$@),:)
