.PHONY: new-backend
new-backend: ## write a working backend to edit, in impls/NAME (under EXTRA if given)
	@mk/new-backend.sh $(if $(filter override,$(origin NAME)),"$$NAME")
