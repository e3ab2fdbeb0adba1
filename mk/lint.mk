# The linters, on all code. A C file is checked against the backend that it is written for.
.DEFAULT_GOAL := lint
ALL_FILES := $(sort $(shell find coro impls harness examples scripts tests mk .ci -type f))
files = $(filter $1,$(ALL_FILES))

# A suite's rules are compiled with the runner, as one file.
suite = SUITES += $2
SUITES := harness/conformance/rules
include tests/suites.mk

SOURCES := $(call files,%.c %.cc %.cpp)
TIDY := $(addprefix tidy/,$(filter-out $(SUITES:%=%/%) coro/library.c,$(SOURCES)))
SUITE_TIDY := $(SUITES:%=tidy-suite/%)
# Headers are checked through the files that include them, so each backend is tried on these.
THROUGH_EACH_BACKEND := $(call files,%/lifecycle.c %/resume.c %/abandon.c coro/family/%.c %/tree.c)
BACKEND_TIDY := $(addprefix tidy-backend/,$(notdir $(wildcard impls/*)))

FLAGS := -D_GNU_SOURCE -DHAVE_EXPAT -DHAVE_BOOST -DPROBE_HAS_CXX -DCORO_LIBRARY=lint -Wall -Wextra \
    -Icoro -Icoro/backend -Iharness/worker -Iharness/workloads -Iharness/probes -Iharness/driver \
    -Iharness/check
LAST_INCLUDES := -Iimpls/asm_x64 -Iimpls/boost -Iimpls/duff
abi.asm_x86 := -m32 -msse2 -idirafter /usr/include/x86_64-linux-gnu
abi.asm_arm64 := --target=aarch64-linux-gnu
# clang-tidy 14 carries state from one file to the next, so each has a process of its own.
tidy = clang-tidy --quiet $3 $1 -- -std=$(standard) $(FLAGS) $2 \
    $(LAST_INCLUDES) 2>&1 | $(without_counts)
standard = $(if $(filter %.c,$1),gnu11,gnu++$(if $(findstring .cxx20.,$1),20,17))
without_counts = sed '/^[0-9]* warnings* generated\.$$/d'

SHELL := bash
.SHELLFLAGS := -e -o pipefail -c

.PHONY: lint format python shell
lint: format python shell $(TIDY) $(BACKEND_TIDY) $(SUITE_TIDY)
	@echo "lint: clean"

format:
	@clang-format --dry-run --Werror $(SOURCES) $(call files,%.h %.hh %.hpp)

python:
	@flake8 $(call files,%.py)
	@mypy --no-error-summary --cache-dir=/dev/null

shell:
	@shellcheck --external-sources $(call files,%.sh %.test %/run)

tidy/%:
	@$(call tidy,$*,-I$(dir $*) -I$(dir $*)library)

tidy/impls/tls_x64/floor/%:
	@$(call tidy,$(@:tidy/%=%),-Iimpls/tls_x64)

tidy/harness/worker/wrapped/%:
	@$(call tidy,$(@:tidy/%=%),-Iimpls/ucontext)

tidy/examples/libraries/workloads/%:
	@$(call tidy,$(@:tidy/%=%),$(addprefix -DHAVE_,FIBER LEAP PCL PTH ST))

tidy/harness/windows/%:
	@$(call tidy,harness/windows/$*,--target=x86_64-w64-mingw32 -isystem /usr/x86_64-w64-mingw32/include)

# It includes headers of the user's that are named like ours, which its test supplies.
tidy/tests/installed/sum.c:
	@users=$$(mktemp -d) && trap 'rm -r "$$users"' EXIT && for name in backend cpu thread; do \
	    echo "#define USERS_$${name^^}" >"$$users/$$name.h"; done && \
	clang-tidy --quiet $(@:tidy/%=%) -- -iquote impls/asm_x64 -iquote coro/backend -I"$$users" \
	    $(FLAGS) 2>&1 | $(without_counts)

tidy-backend/%:
	@$(foreach file,$(THROUGH_EACH_BACKEND),$(call tidy,$(file),-Iimpls/$* $(abi.$*));)

tidy-suite/%:
	@$(call tidy,harness/conformance/runner.c,$(addprefix -include ,$(wildcard $*/*.c)),\
	    --checks=-bugprone-suspicious-include)
