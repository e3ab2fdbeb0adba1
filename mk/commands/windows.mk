.PHONY: windows
windows: ## build the Windows experiment with mingw, and run it under wine if there is one
	@mk/windows.sh
