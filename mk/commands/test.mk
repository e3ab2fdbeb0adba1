.PHONY: test
test: ## every test; with BACKENDS=x, the conformance suite on x alone
	+@$(call build,$(if $(value BACKENDS),conformance,$(PROGRAMS) checker),$(WHAT_WAS_NAMED))
	@set -f && BACKENDS=$$(cat $(BUILD)/work/chosen) \
	    tests/run $(if $(value BACKENDS),conformance,$$TESTS)
