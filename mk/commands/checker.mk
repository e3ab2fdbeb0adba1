.PHONY: checker
checker: ## build only what `build/corobench check FILE...` needs
	+@$(call build,driver checker,nothing)
	@$(if $(DRY_RUN),:,$(BUILD)/corobench check --help >/dev/null)
