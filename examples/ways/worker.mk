# The two ways in which a worker is linked otherwise. The code in a shared object has one layout.
BESIDE_IT := -Wl,--no-as-needed,-rpath,'$$ORIGIN:$$ORIGIN/..:$$ORIGIN/library:$$ORIGIN/../library'

ifeq ($(BACKEND),x64-plugin)
programs += workloads.so
workloads.so.parts := workloads
workloads.so.inputs := $(LIBRARY)
workloads.so.flags := -shared -Wl,-soname,workloads.so
worker.parts := jobs
worker.inputs := $(out)/workloads.so
worker.flags += $(BESIDE_IT)
endif

ifeq ($(BACKEND),x64-shared)
library/libcoro.so.flags += -Wl,-soname,libcoro.so
worker.inputs := $(out)/library/libcoro.so
worker.flags += $(BESIDE_IT)
endif
