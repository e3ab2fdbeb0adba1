# The optional packages. Each backend names its own; a|b means that either will do.
BENCH_PACKAGES := libexpat1-dev shared-mime-info python3 python3-matplotlib hyperfine g++ \
    libjemalloc2 libtcmalloc-minimal4t64|libtcmalloc-minimal4 libmimalloc3|libmimalloc2.0
MINGW := g++-mingw-w64-x86-64-posix
TEST_PACKAGES := libc++-dev libc++abi-dev clang libclang-rt-dev musl-tools valgrind gdb pkgconf git libst-dev lld \
    binutils-gold cmake $(MINGW) clang-19 strace libssl-dev libpcl1-dev libpth-dev
CHECKER_PACKAGES := libdw-dev libzydis-dev libiberty-dev
LINT_PACKAGES := clang-format clang-tidy flake8 mypy shellcheck

# `make deps bench` installs what the benchmarks can use; `make deps` alone, everything but wine.
deps_for = $(if $(filter-out deps,$(MAKECMDGOALS)),$(filter $1,$(MAKECMDGOALS)),all)
WANTED_PACKAGES = $(BENCH_PACKAGES) $(if $(call deps_for,test lint),$(TEST_PACKAGES)) \
    $(if $(call deps_for,all checker install test lint),$(CHECKER_PACKAGES)) \
    $(if $(call deps_for,lint),$(LINT_PACKAGES)) \
    $(if $(filter windows,$(MAKECMDGOALS)),$(MINGW) wine wine64)

.PHONY: deps
deps: ## install the optional packages with apt, removing none; elsewhere, list them
	@. mk/lib.sh && . mk/configure/backends.sh && of_backends=$$(list_packages) && \
	    mk/deps.sh $(foreach package,$(WANTED_PACKAGES),'$(package)') $$of_backends
