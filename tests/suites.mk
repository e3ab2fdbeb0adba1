# The suites of rules that only the tests build, each a goal and a program of that name.
$(eval $(call suite,stack-tests,tests/stacks))
$(eval $(call suite,planted-bugs,tests/planted))
$(eval $(call suite,depth-tests,tests/used))
$(eval $(call suite,identity-tests,tests/identity/rules))
