.PHONY: install uninstall
install: ## the program, the libraries and the manual, under DESTDIR and PREFIX
	@mk/install.sh check
	+@$(call build,$(PROGRAMS) checker shared,$(WHAT_WAS_NAMED))
	@mk/install.sh install

uninstall: ## remove what was installed there
	@mk/install.sh uninstall
