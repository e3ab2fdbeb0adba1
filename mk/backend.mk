# Builds one BACKEND. The goals, beyond `library`, are in mk/goals/.
include mk/settings.mk

name    := $(BACKEND)
folder  := $($(name).folder)
variant := $($(name).variant)
out     := $(BUILD)/backends/$(name)

GCC_MAJOR = $(shell gcc -dumpversion 2>/dev/null | cut -d. -f1)

# docs/adding-a-backend.md says what each of these means.
$(foreach variable,about arch native abi cflags source_cflags header function libs packages \
    missing uses cross_cc emulator cross_packages,$(eval $(variable) :=))
tools := address undefined thread valgrind
include $(folder)/backend.mk

foreign := $(if $(strip $(arch)),$(filter-out $(arch),$(MACHINE)))
cc := $(if $(and $(foreign),$(strip $(cross_cc))),$(cross_cc),$(CC))
emulator := $(if $(foreign),$(emulator))
packages := $(strip $(if $(foreign),$(cross_packages),$(packages)))
include mk/compile.mk

ifeq ($(and $(foreign),$(if $(strip $(cross_cc)),,no-cross)),no-cross)
unavailable := needs an $(arch) machine
else ifneq ($(and $(emulator),$(shell command -v $(firstword $(emulator)) >/dev/null || echo no)),)
unavailable := needs an $(arch) machine, or to be tested here: $(packages)
else ifneq ($(strip $(foreign)$(abi)$(header)$(function)$(libs)),)
unavailable := $(if $(call links,$(abi),$(header),$(strip $(function)),$(libs)),,$(or \
    $(strip $(missing)),$(cc) $(strip $(CFLAGS)) cannot build it here; it needs $(or \
    $(subst |, or ,$(packages)),$(strip $(header) $(libs)))))
endif

# A large frame must touch the guard on its way down. A hardware shadow stack would stop any switch
# that the kernel does not know of, so no object may claim to support one.
ifeq ($(or $(strip $(arch)),$(MACHINE)),x86_64)
SAFETY_FLAGS := -fstack-clash-protection -fcf-protection=none
else
SAFETY_FLAGS := $(if $(call links,-Werror -fstack-clash-protection),-fstack-clash-protection)
endif

target_flags := $(strip $(abi) $(SAFETY_FLAGS) $(cflags))
backend_folders := $(folder) $(foreach used,$(uses),$($(used).folder))
includes := -Icoro -Icoro/backend $(addprefix -I,$(backend_folders))
backend_sources := $(wildcard $(addprefix $(folder)/*.,c S cc cpp))
library_sources := $(wildcard coro/*/*.c) $(backend_sources)
libs += $(if $(filter %.cc %.cpp,$(backend_sources)),-lstdc++)

define info_text
about=$(strip $(about))
unavailable=$(strip $(unavailable))
native=$(if $(foreign),,$(strip $(native)))
emulator=$(strip $(emulator))
abi=$(firstword $(abi))
tools=$(strip $(tools))
endef
$(call remember,$(out)/info,$(info_text))

.PHONY: packages
packages:
	@echo $(call quote,$(packages))

ifneq ($(strip $(unavailable)),)
$(filter-out packages,$(MAKECMDGOALS)):
	@:
else
# $(eval $(call library_rule,folder,flags)): folder/libcoro.a, built with those flags added.
define library_rule
$(call compile_rule,$1,$$(compile) $$(includes) $2)
$$(call remember,$1/sources,$$(library_sources) $$(source_cflags) $$(libs))
$$(call objects,$1,$$(backend_sources)): object_flags := $$(source_cflags)
$$(call objects,$1,$$(backend_sources)): $1/sources
$1/libcoro.a: $$(call objects,$1,$$(library_sources))
	@rm -f $$@ && $$(AR) rcs $$@ $$^
endef

# Position-independent, so that the library that is measured is the one that is installed.
$(eval $(call library_rule,$(out)/library,-fPIC -fno-semantic-interposition))
LIBRARY := $(out)/library/libcoro.a

.PHONY: library
library: $(LIBRARY)
	@:

include $(wildcard mk/goals/*.mk)
endif
