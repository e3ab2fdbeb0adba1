# The second step of every build: the driver, then GOALS for each chosen backend, then the manifest.
.DEFAULT_GOAL := all
BACKEND :=
out  := $(BUILD)
work := $(BUILD)/work/harness
include mk/build/common.mk

parts := driver jobs baselines
programs := corobench baselines

driver.sources := $(call find,harness/driver harness/driver/*,*)
driver.flags := -Icoro -Icoro/backend -Iharness/driver
corobench.kind := driver
corobench.parts := driver
corobench.libs := -lm
corobench.announced := the driver

jobs.flags := $(WORKLOAD_FLAGS)
baselines.kind := baselines
baselines.is_timed := yes
baselines.sources := $(call find,$(WORKLOADS_AT),*.baselines)
baselines.flags := $(WORKLOAD_FLAGS)
baselines.parts := baselines jobs
baselines.libs := $(workloads_libs) -lm
baselines.fields = $(call field,first_table_only,$(COROBENCH_FIRST_TABLE_ONLY))$\
    $(call left_out,$(foreach stem,*.job *.baselines,\
    $(call find_any,$(WORKLOADS_AT),$(stem))))
baselines.announced := the baselines

# The program behind `corobench check`, if its libraries were found.
include $(wildcard $(work)/checker.mk)
parts += checker
programs += checker
checker.kind := checker
checker.sources := $(call find,harness/check harness/check/*,*) \
    $(addprefix harness/driver/util/,json.c list.c text.c)
checker.flags := -Iharness/check -Iharness/driver -DHEADERS_CHECKSUM=$(checker_headers)
checker.parts := checker
checker.libs := $(checker_libs) -lm
checker.announced := the checker

include mk/build/rules.mk

scripts := $(addprefix $(BUILD)/,$(wildcard scripts/*.py scripts/*/*.py))
ours := $(file <$(BUILD)/work/made-by-corobench)
$(scripts): $(BUILD)/%: % $$(if $$(filter $$*,$$(ours)),,FORCE)
	@mk/folder.sh claim $@ && cp -f $< $@

wants = $(filter $1,$(GOALS))
backend_goals := $(filter-out driver baselines checker,$(GOALS))
chosen := $(if $(backend_goals),$(strip $(file <$(BUILD)/work/chosen)))
buildable := $(foreach name,$(chosen),\
    $(if $(wildcard $(BUILD)/work/backends/$(name)/config.mk),$(name)))

.PHONY: all $(buildable:%=backend/%)
all: $(if $(call wants,driver),program/corobench $(scripts)) \
        $(if $(call wants,checker),$(if $(checker_libs),program/checker)) \
        $(if $(call wants,baselines worker),program/baselines) $(buildable:%=backend/%)
	@mk/build/finish.sh $(REQUIRE) $(chosen)

$(buildable:%=backend/%): backend/%: $(if $(call wants,worker),$(call objects,jobs))
	+@$(call attempt,$(BUILD)/work/backends/$*/backend.errors) -f mk/build/backend.mk \
	    BACKEND=$* $(backend_goals)
