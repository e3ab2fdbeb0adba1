# The workloads' sources, and the optional libraries that their .mk files ask for.
WORKLOAD_FOLDERS := harness/workloads $(if $(EXTRA),$(EXTRA)/workloads)
# A workload is a folder, or files that lie directly in one of these.
in_workload_folders = $(sort $(wildcard $(foreach place,$(WORKLOAD_FOLDERS),$(place)/$1 $(place)/*/$1)))

BASELINE_SOURCES := $(call in_workload_folders,*.baselines.c)
# Inputs and known answers use no coroutine, so every worker links the same objects.
JOB_SOURCES := $(call in_workload_folders,*.job.c) $(wildcard harness/worker/*.c)
WORKLOAD_SOURCES := $(filter-out $(BASELINE_SOURCES) $(JOB_SOURCES),\
    $(call in_workload_folders,*.c))
WORKLOAD_INCLUDES := -Icoro -Icoro/backend -Iharness/worker -Iharness/workloads
page_start_last = $(filter-out %/page_start.c.o,$1) $(filter %/page_start.c.o,$1)

include $(call in_workload_folders,*.mk)
