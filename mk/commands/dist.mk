.PHONY: dist
dist: ## write the source as corobench-VERSION.tar.gz
	@mk/dist.sh
