# The linters, on all code. A C file is checked against the backend that it is written for.
.DEFAULT_GOAL := lint
FOLDERS := coro impls harness examples scripts tests mk .ci
files = $(sort $(shell find $(FOLDERS) -type f \( $(foreach name,$1,-name '$(name)' -o) -false \)))

C_FILES := $(call files,*.c *.h *.cc *.hpp)
TIDY := $(addprefix tidy/,$(filter-out harness/conformance/rules/% tests/stacks/% tests/planted/%,\
    $(filter %.c %.cc,$(C_FILES))))

# Headers are checked through the files that include them, so each backend is tried on these.
THROUGH_EACH_BACKEND := coro/core/lifecycle.c coro/core/resume.c coro/family/main.c coro/stack/heap.c harness/workloads/tree/tree.c
BACKEND_TIDY := $(addprefix tidy-backend/,$(notdir $(wildcard impls/*)))
SUITE_TIDY := $(addprefix tidy-suite/,harness/conformance/rules tests/stacks tests/planted)

FLAGS := -D_GNU_SOURCE -DHAVE_EXPAT -DHAVE_BOOST -DPROBE_HAS_CXX -Wall -Wextra -Icoro -Icoro/backend \
    -Iharness/worker -Iharness/workloads -Iharness/probes -Iharness/driver
LAST_INCLUDES := -Iimpls/asm_x64 -Iimpls/boost -Iimpls/duff
abi.asm_x86 := -m32 -msse2 -idirafter /usr/include/x86_64-linux-gnu
abi.asm_arm64 := --target=aarch64-linux-gnu
# clang-tidy 14 carries state from one file to the next, so each has a process of its own.
tidy = clang-tidy --quiet $3 $1 -- $(if $(filter %.c,$1),-std=gnu11) $(FLAGS) $2 $(LAST_INCLUDES) \
    2>&1 | $(without_counts)
without_counts = sed '/^[0-9]* warnings* generated\.$$/d'

SHELL := bash
.SHELLFLAGS := -e -o pipefail -c

.PHONY: lint format python shell
lint: format python shell $(TIDY) $(BACKEND_TIDY) $(SUITE_TIDY)
	@echo "lint: clean"

format:
	@clang-format --dry-run --Werror $(C_FILES)

python:
	@flake8 $(call files,*.py)
	@mypy --no-error-summary --cache-dir=/dev/null

shell:
	@shellcheck --external-sources $(call files,*.sh *.test run)

tidy/%:
	@$(call tidy,$*,-I$(dir $*) -I$(dir $*)library)

# It includes headers of the user's that are named like ours, which its test supplies.
tidy/tests/installed/sum.c:
	@users=$$(mktemp -d) && trap 'rm -r "$$users"' EXIT && for name in backend cpu thread; do \
	    echo "#define USERS_$${name^^}" >"$$users/$$name.h"; done && \
	clang-tidy --quiet $(@:tidy/%=%) -- -Wall -Wextra -iquote impls/asm_x64 -iquote coro/backend -I"$$users" -Icoro \
	    2>&1 | $(without_counts)

tidy-backend/%:
	@$(foreach file,$(THROUGH_EACH_BACKEND),$(call tidy,$(file),-Iimpls/$* $(abi.$*));)

tidy-suite/%:
	@$(call tidy,harness/conformance/runner.c,$(addprefix -include ,$(wildcard $*/*.c)),\
	    --checks=-bugprone-suspicious-include)
