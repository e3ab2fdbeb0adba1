# Reads the make fragments that describe a backend, the workloads and the probes, and prints what
# they say as shell commands for backends.sh. Without a `folder` it is for the harness alone.
include mk/text.mk
MACHINE := $(COROBENCH_MACHINE)
GCC_MAJOR = $(shell gcc -dumpversion 2>/dev/null | cut -d. -f1)
name := $(BACKEND)
say = $(info describe: $1)

# docs/adding-a-backend.md says what each of these means.
VARIABLES := about arch native role style abi cflags source_cflags header function libs packages \
    missing uses tools variants quick switches_stacks cross_cc emulator cross_packages
$(foreach variable,$(VARIABLES),$(eval $(variable) :=))
tools := address undefined thread valgrind
switches_stacks := yes
include $(folder:%=%/backend.mk)
$(foreach variable,$(VARIABLES),$(call say,$(variable)=$(call quote,$(strip $($(variable))))))

# $(call optional,MACRO,header,function,libraries), in a workload's or a probe's .mk file.
optional = $(call say,optionals=$$optionals$(call quote,\
    optional $(users) $(foreach part,1 2 3 4,$(call quote,$(strip $($(part)))));))
$(call say,optionals=)
fragments = $(sort $(wildcard $(foreach place,harness $(EXTRA),\
    $(place)/$(users)/*.mk $(place)/$(users)/*/*.mk)))

# Such a file may also add flags of its own to optional_flags.
define read_fragments
users := $1
optional_flags :=
include $$(fragments)
$$(call say,$1_flags=$$(call quote,$$(optional_flags)))
endef
$(foreach each,workloads probes,$(eval $(call read_fragments,$(each))))

describe: ;
