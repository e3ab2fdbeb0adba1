# A backend's probers:
#   prober             every probe, with the user's flags
#   prober-build-X     the probes that ask to be repeated in each build, built another way
#   prober-linked-N    those that ask for each allocator, with the Nth of ALLOCATORS linked in
PROBES_AT := $(foreach place,harness $(EXTRA),$(place)/probes)
PROBE_FLAGS := -Iharness/probes $(probes_flags) $(if $(has_cxx),-DPROBE_HAS_CXX)
PROBE_LIBS := $(libs) $(probes_libs) -lm -ldl

main.sources := harness/prober/main.c
main.flags := $(PROBE_FLAGS)
# One copy serves every prober, and what it does stays hidden from the optimiser.
support.sources := $(filter-out $(main.sources),$(call find,harness/prober,*))
support.flags := $(PROBE_FLAGS) -fPIC -fno-lto
probes.sources := $(foreach place,$(PROBES_AT),$(call find,$(place),*))
probes.flags := $(PROBE_FLAGS)

prober.kind := prober
prober.parts := main support probes
prober.inputs := $(LIBRARY)
prober.libs := $(PROBE_LIBS)
# A C++ file with a C file of the same name is that probe's helper, and the probe reports its lack.
prober.fields = $(call left_out,$(foreach source,$(call find_any,$(PROBES_AT),*),\
    $(if $(wildcard $(basename $(source)).c),,$(source))))
prober.announced := the probes for $(BACKEND)

# Each of the others is built by a make of its own, which asks `prober` where those probes are.
repeated_for = $(or $(sort $(shell timeout 60 $(emulator) $(out)/prober describe | \
    sed -n '/^source=/h; /^repeat=$1$$/{g; s/^source=//p;}')),\
    $(if $(DRY_RUN),,$(error the prober could not say which probes to repeat)))
with_helpers = $(filter $(foreach stem,$(basename $1),$(stem).c $(stem).cc $(stem).cpp),\
    $(probes.sources))
ifneq ($(filter $(out)/prober-%,$(MAKECMDGOALS)),)
repeated := $(call with_helpers,\
    $(call repeated_for,$(if $(findstring /prober-linked-,$(MAKECMDGOALS)),allocators,builds)))
endif

# $(eval $(call another_prober,program,kind,name,flags))
define another_prober
$1.kind := $2
$1.fields = name=$3$$(TAB)
$1.flags := $4
$1-probes.sources := $(repeated)
$1-probes.flags := $$(PROBE_FLAGS) $4
$1.parts := $1-probes main support
$1.inputs := $(LIBRARY)
$1.libs := $$(PROBE_LIBS)
$1.optional := $(out)/prober
parts += $1-probes
probers += $1
endef
probers := prober

O0.name := at -O0
O2.name := at -O2
lto.name := with LTO
pic.name := from a shared object
# Fortification without optimisation is a warning, and so an error under -Werror.
O0.flags := -O0 -U_FORTIFY_SOURCE
O2.flags := -O2
lto.flags := -O2 -flto
pic.flags := -O2 -fPIC
$(foreach way,O0 O2 lto pic,\
    $(eval $(call another_prober,prober-build-$(way),prober-build,$($(way).name),$($(way).flags))))

# With the usual flags, the probes have been compiled that way already.
ifeq ($(lastword $(filter -O%,$(user_cflags) $(cflags))),-O2)
prober-build-O2.parts := $(prober.parts)
endif

# The library is optimised with the probes, but for sources that have flags of their own.
prober-build-lto-probes.sources += \
    $(filter %.c,$(core.sources) $(if $(source_cflags),,$(backend.sources)))
prober-build-lto.inputs = $(filter-out $(if $(source_cflags),$(work)/core/)%.c.o,\
    $(call objects_of,library/libcoro.a))
prober-build-lto-probes.flags += -fasynchronous-unwind-tables

prober-build-pic.so.parts := prober-build-pic-probes support
prober-build-pic.so.flags := -O2 -fPIC -shared -Wl,-soname,prober-build-pic.so
prober-build-pic.so.inputs := $(LIBRARY)
prober-build-pic.so.libs := $(PROBE_LIBS)
prober-build-pic.parts := main
prober-build-pic.inputs := $(out)/prober-build-pic.so
prober-build-pic.libs := -Wl,-rpath,'$$ORIGIN'
prober-build-pic.fields += $(call field,loads,backends/$(BACKEND)/prober-build-pic.so)

# Without -fno-builtin, compilers treat malloc as their own and never inline it.
define linked_prober
$(call another_prober,prober-linked-$1,prober-linked,$$(archive.$1),-O2 -flto -fno-builtin)
prober-linked-$1.fields += $$(call field,inlines,$(archive.$1.inlines))
prober-linked-$1.checksum := $$(archive.$1.sum)
prober-linked-$1.libs := -u malloc -u free $(if $(filter -%,$(firstword $(archive.$1))),./)$\
    $$(call quote,$$(archive.$1)) $$(PROBE_LIBS) $(if $(has_cxx),-lstdc++)
endef
$(foreach number,$(archives),$(eval $(call linked_prober,$(number))))

parts += main support probes
programs += $(probers) prober-build-pic.so
goal.probers := $(probers)
unwanted := $(filter-out $(probers:%=$(work)/%.record),$(wildcard $(work)/prober-linked-*.record))
afterwards.probers := $(if $(unwanted),rm $(unwanted))
