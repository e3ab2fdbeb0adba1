# With the build itself, these make five paddings and so twenty comparisons for the gate.
PADDED := $(addprefix $(BUILD)/work/padded-,8 16 24 48)
NATIVE = sed -n '/^backend=/h; /^native=yes/{g; s/.*=//p;}' $(BUILD)/programs.manifest

.PHONY: selfcheck
selfcheck: ## show that the method finds a real difference and no false one
	+@$(call build,driver worker,nothing)
	+@$(if $(DRY_RUN),:,for folder in $(PADDED); do COROBENCH_PADDING=$${folder##*-} $(MAKE) goals \
	    GOALS=worker BUILD=$$folder BACKENDS="$${BACKENDS:-$$($(NATIVE))}" || exit; done)
	@$(COROBENCH) selfcheck $(call flag,backends,BACKENDS) $(call flag,against,AGAINST) \
	    $(call flag,workloads,WORKLOADS) $(PADDED)
