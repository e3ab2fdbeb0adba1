# `make help` lists the commands. docs/architecture.md says how the build works.
.DEFAULT_GOAL := all
# The sub-makes run in parallel, and look for optional libraries only after `deps` has had its turn.
.NOTPARALLEL:
include mk/settings.mk

JOBS = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
# $(call build,goals,require): those goals of mk/build/. It fails unless each chosen backend is
#   present     built
#   compiled    built, or skipped because this machine lacks what it needs
#   nothing     whatever it is: the driver will report it
build = $(if $(DRY_RUN),:) mk/configure/configure.sh '$1' $2 && \
    $(MAKE) $(JOBS) -f mk/build/all.mk GOALS='$1' REQUIRE=$2
PROGRAMS := driver worker conformance probers
# A backend that was asked for by name must be built. Otherwise one may be skipped.
WHAT_WAS_NAMED = $(if $(value BACKENDS),present,compiled)

# The shell reads each value from the environment, so any file name is safe.
flag = $(if $(value $2),--$1="$$$2")
COMMON_FLAGS = $(call flag,backends,BACKENDS) $(call flag,probes,PROBES) \
    $(call flag,allocators,ALLOCATORS) $(call flag,out,OUT)
RUN_FLAGS = $(COMMON_FLAGS) $(call flag,against,AGAINST) $(call flag,threshold,THRESHOLD) \
    $(if $(call is_on,QUICK),--quick) $(if $(call is_on,FULL),--full) \
    $(if $(call is_on,PRINT_ALL),--print-all)
BENCH_FLAGS = $(RUN_FLAGS) $(call flag,workloads,WORKLOADS) $(call flag,xml,XML) \
    $(call flag,input,INPUT) $(call flag,workers,WORKERS) $(call flag,base,BASE)
MODEL_FLAGS = $(RUN_FLAGS) $(call flag,tasks,TASKS) $(call flag,stack,STACK) $(call flag,work,WORK) \
    $(call flag,threads,THREADS) $(if $(call is_on,MIGRATE),--migrate) $(call flag,load,LOAD)
RUN_PROGRAMS = $(filter-out $(if $(call is_on,QUICK),probers),$(PROGRAMS))
COROBENCH = exec $(BUILD)/corobench

.PHONY: all goals bench model safety list report compare help clean

all: ## build everything that can be built here
	+@$(call build,$(PROGRAMS) checker shared,compiled)

# For the tests: just GOALS, of the backends in BACKENDS.
goals:
	+@$(call build,$(GOALS),nothing)

bench: ## measure, run the safety probes, print the tables, write a run folder
	+@$(call build,$(RUN_PROGRAMS),nothing)
	@$(COROBENCH) bench $(BENCH_FLAGS)

model: ## your own load on every strategy, and whether to move
	+@$(call build,$(RUN_PROGRAMS),nothing)
	@$(COROBENCH) model $(MODEL_FLAGS)

safety: ## the safety probes alone
	+@$(call build,driver probers,nothing)
	@$(COROBENCH) safety $(COMMON_FLAGS)

list: ## backends, workloads and probes, and why any cannot run here
	+@$(call build,$(PROGRAMS),nothing)
	@$(COROBENCH) list $(call flag,backends,BACKENDS)

report: ## redraw the plots and page of the run in RUN=dir (default: the latest)
	+@$(call build,driver,nothing)
	@$(COROBENCH) report $(call flag,out,OUT) $(if $(value RUN),"$$RUN")

compare: ## what changed between the runs in OLD=dir and NEW=dir
	+@$(call build,driver,nothing)
	@$(COROBENCH) compare "$$OLD" "$$NEW"

clean: ## remove what was built
	@mk/folder.sh clean

help: ## this list
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1\t\2/p' $(MAKEFILE_LIST) | expand -t 13
	@echo
	@echo 'Build: CC CFLAGS LDFLAGS LDLIBS PREFIX DESTDIR BUILD=dir EXTRA=dir'
	@echo 'Run:   QUICK=1 FULL=1 BACKENDS=a,b WORKLOADS=tree,ring/100 PROBES=... ALLOCATORS=...'
	@echo '       XML=file INPUT=file WORKERS=... AGAINST=backend BASE=dir'
	@echo '       THRESHOLD=percent OUT=dir PRINT_ALL=1'
	@echo 'Model: TASKS=50000 STACK=2k-20k WORK=2us THREADS=2 MIGRATE=1 LOAD=70 AGAINST=ucontext'

include $(wildcard mk/commands/*.mk)
