# Suites of rules, each one program: the conformance suite, and two that only the tests build.

# Whole, because `ar` cannot index the link-time optimised objects of every compiler.
WHOLE_LIBRARY = -Wl,--whole-archive $(LIBRARY) -Wl,--no-whole-archive

# $(eval $(call suite_rule,goal,folder)). The driver waits for the conformance suite before it times
# anything, so the folder's rules are included into the runner and compiled once.
define suite_rule
.PHONY: $1
$1: $$(out)/$1
	@:

ifneq ($$(filter $1,$$(MAKECMDGOALS)),)
$1_rules := $$(addprefix -include ,$$(sort $$(wildcard $2/*.c)))
$(call compile_rule,$(out)/$1-objects,$$(compile) $$(includes) $$($1_rules))
$$(out)/$1: $$(call objects,$$(out)/$1-objects,harness/conformance/runner.c) $$(LIBRARY)
	@$$(link) $$< $$(WHOLE_LIBRARY) -o $$@ $$(libs) -lm $$(LDLIBS)
endif
endef

$(eval $(call suite_rule,conformance,harness/conformance/rules))
$(eval $(call suite_rule,stack-tests,tests/stacks))
$(eval $(call suite_rule,planted-bugs,tests/planted))
