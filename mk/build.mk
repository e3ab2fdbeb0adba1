# Builds the driver, the baselines' worker, and GOALS for each chosen backend.
.DEFAULT_GOAL := everything
include mk/settings.mk
include mk/compile.mk

unknown := $(filter-out $(ALL_BACKENDS),$(CHOSEN_BACKENDS))
ifneq ($(unknown),)
$(error no backend is named $(unknown); there are: $(ALL_BACKENDS))
endif
ifneq ($(EXTRA),)
ifeq ($(wildcard $(EXTRA)/.),)
$(error EXTRA=$(EXTRA) is not a folder)
endif
endif

.PHONY: everything driver
everything: driver $(addprefix backend-,$(CHOSEN_BACKENDS))
	@:

# The driver finds backends by their folders, so those whose source has gone must go too.
gone := $(filter-out $(addprefix $(BUILD)/backends/,$(ALL_BACKENDS)),$(wildcard $(BUILD)/backends/*))
$(if $(gone),$(shell rm -rf $(gone)))

COMMIT := $(or $(shell [ -e .git ] && git describe --always --dirty 2>/dev/null),unknown)
define toolchain
compiler=$(shell $(CC) --version 2>/dev/null | head -n 1)
cflags=$(CFLAGS)
commit=$(COMMIT)
endef
$(call remember,$(BUILD)/info,$(toolchain))

SCRIPTS := $(patsubst %,$(BUILD)/%,$(wildcard scripts/*.py))
driver: $(BUILD)/corobench $(SCRIPTS)
	@:

$(BUILD)/scripts/%: scripts/%
	@mkdir -p $(@D) && cp $< $@

$(eval $(call compile_rule,$(BUILD)/driver,$$(compile) -Icoro -Icoro/backend -Iharness/driver))
$(BUILD)/corobench: $(call objects,$(BUILD)/driver,$(wildcard harness/driver/*.c harness/driver/*/*.c))
	@$(link) $^ -o $@ -lm $(LDLIBS)
	@echo "built the driver"

ifneq ($(filter worker,$(GOALS)),)
include mk/workloads.mk
$(eval $(call compile_rule,$(BUILD)/common,$$(compile) $$(WORKLOAD_INCLUDES) $$(optional_flags)))
$(call remember,$(BUILD)/common/sources,$(JOB_SOURCES) $(BASELINE_SOURCES))
COMMON := $(call objects,$(BUILD)/common,$(JOB_SOURCES))
everything: $(BUILD)/baselines
$(BUILD)/baselines: $(call objects,$(BUILD)/common,$(BASELINE_SOURCES)) $(COMMON) \
        $(BUILD)/common/sources
	@$(link) $(call page_start_last,$(filter %.o,$^)) -o $@ $(optional_libs) -lm $(LDLIBS)
	@echo "built the baselines"
endif

# A backend that does not build leaves its errors in `broken`, for the driver to report.
backend-%: $(COMMON)
	+@out=$(BUILD)/backends/$*; mkdir -p $$out; \
	if log=$$($(MAKE) -f mk/backend.mk BACKEND=$* $(GOALS) 2>&1); then rm -f $$out/broken; \
	else printf '%s\n' "$$log" >$$out/broken; log="$$log$$(printf '\n%s' '$* does not build')"; fi; \
	[ -z "$$log" ] || printf '%s\n' "$$log"
