# The backend's probers. All that the driver needs is named $(out)/prober*:
#   prober                 every probe, with the user's flags
#   prober-build-X         the PROBE_EACH_BUILD probes, built another way
#   prober-linked-N        the PROBE_EACH_ALLOCATOR probes, with the Nth of ALLOCATORS linked in
# Each of the last two has a .info file, which says what it is and why it could not be built.
.PHONY: probers
probers:
	@:

ifneq ($(filter probers,$(MAKECMDGOALS)),)
in_probe_folders = $(foreach place,harness/probes $(if $(EXTRA),$(EXTRA)/probes),\
    $(sort $(wildcard $(place)/$1)))

# What the probes' .mk files find is kept from the other goals, and theirs from the probes.
others_flags := $(optional_flags)
others_libs := $(optional_libs)
optional_flags :=
optional_libs :=
include $(call in_probe_folders,*.mk)
has_cxx := $(shell echo 'int main() { try { throw 0; } catch (int) {} }' | $(cc) $(CFLAGS) $(abi) \
    -xc++ - -xnone -o /dev/null $(LDFLAGS) -lstdc++ $(LDLIBS) >/dev/null 2>&1 && echo yes)
probe_flags := $(includes) -Iharness/probes $(optional_flags) $(if $(has_cxx),-DPROBE_HAS_CXX)
probe_libs := $(LIBRARY) $(libs) $(optional_libs) -lm -ldl $(LDLIBS)
optional_flags := $(others_flags)
optional_libs := $(others_libs)
cxx_lib := $(if $(has_cxx),-lstdc++)

probe_sources := $(call in_probe_folders,*.c) $(if $(has_cxx),$(call in_probe_folders,*.cc))
sources_that_say = $(shell grep -lw $1 $(filter %.c,$(probe_sources)))
probe_objects := $(call objects,$(out)/probes,$(probe_sources))
prober_main := $(call objects,$(out)/probes,harness/prober/main.c)
prober_support := $(filter-out $(prober_main),\
    $(call objects,$(out)/probes,$(wildcard harness/prober/*.c)))

$(eval $(call compile_rule,$(out)/probes,$$(compile) $$(probe_flags)))
$(call remember,$(out)/probes/objects,$(probe_objects) $(probe_libs))
# One copy serves every prober, and what it does stays hidden from the optimiser.
$(prober_support): object_flags := -fPIC -fno-lto

probers: $(out)/prober
$(out)/prober: $(prober_main) $(prober_support) $(probe_objects) $(LIBRARY) $(out)/probes/objects
	@$(link) $(filter %.o,$^) -o $@ $(probe_libs) $(cxx_lib)
	@echo "built the probes for $(name)"

# $(call attempt,command), in the recipe of a .info file: a failure is recorded and stops nothing.
program = $(basename $@)
first_complaint = grep -v -e '^$$' -e warning -e ': [Ii]n function' | head -n 1 | sed 's,[^ ]*/,,g'
attempt = rm -f $(program) $(program).so; log=$$(export LC_ALL=C; { $1; } 2>&1) || { \
    rm -f $(program) $(program).so; printf 'error=' && \
    printf '%s\n' "$$log" 'the compiler failed' | $(first_complaint); } >>$@
rebuild = $(link) $(probe_flags) $1 $(prober_support) $(probe_libs)

each_build := $(call sources_that_say,PROBE_EACH_BUILD)
# Sources with flags of their own stay as the library has them.
optimised_together := $(filter %.c,\
    $(filter-out $(if $(strip $(source_cflags)),$(backend_sources)),$(library_sources)))
flavour.O0 := at -O0
flavour.O2 := at -O2
flavour.lto := with LTO
flavour.pic := from a shared object
# Fortification without optimisation is a warning, and so an error under -Werror.
build.O0 = $(call rebuild,-O0 -U_FORTIFY_SOURCE $(each_build) $(prober_main)) -o $(program)
build.O2 = $(call rebuild,-O2 $(each_build) $(prober_main)) -o $(program)
build.lto = $(call rebuild,-O2 -flto $(each_build) $(optimised_together) $(prober_main)) \
    -o $(program)
build.pic = $(call rebuild,-O2 -fPIC -shared $(each_build)) -o $(program).so \
    -Wl,-soname,$(notdir $(program)).so && \
    $(link) $(prober_main) $(program).so -Wl,-rpath,'$$ORIGIN' -o $(program) $(LDLIBS)

probers: $(patsubst %,$(out)/prober-build-%.info,O0 O2 lto pic)
$(out)/prober-build-%.info: $(out)/prober
	@echo 'name=$(flavour.$*)' >$@; $(call attempt,$(build.$*))

# The list is read from the environment, by the shell, so that any file name is safe.
allocator_list := printf '%s\n' "$$COROBENCH_MAKE_ALLOCATORS" | tr , '\n'
archive_numbers := $(shell $(allocator_list) | grep -n '\.a$$' | cut -d: -f1)
archive_at = $$($(allocator_list) | sed -n $1p)
linked_infos := $(patsubst %,$(out)/prober-linked-%.info,$(archive_numbers))
unwanted := $(filter-out $(linked_infos) $(basename $(linked_infos)),\
    $(wildcard $(out)/prober-linked-*))
$(if $(unwanted),$(shell rm -f $(unwanted)))
$(foreach n,$(archive_numbers),\
    $(call remember,$(out)/probes/archive-$n,$(shell cksum -- "$(call archive_at,$n)" 2>&1)))

# Only an archive of this compiler's own intermediate code can be inlined.
lto_mark = $(if $(findstring __clang__,$(shell $(cc) -dM -E -xc /dev/null)),BC\300\336,.gnu.lto_)

# Without -fno-builtin, compilers treat malloc as their own and never inline it.
probers: $(linked_infos)
$(out)/prober-linked-%.info: $(out)/prober $(out)/probes/archive-%
	@archive=$(call archive_at,$*); printf 'name=%s\n' "$$archive" >$@; \
	case $$archive in -*) archive=./$$archive;; esac; \
	! LC_ALL=C grep -qsF "$$(printf '$(lto_mark)')" "$$archive" || echo inlines=yes >>$@; \
	$(call attempt,$(call rebuild,-O2 -flto -fno-builtin -u malloc -u free \
	    $(call sources_that_say,PROBE_EACH_ALLOCATOR) $(prober_main) "$$archive") $(cxx_lib) \
	    -o $(program))
endif
