# Only the baselines' worker, which has no backend, uses it.
ifeq ($(BACKEND),)
$(call optional,HAVE_BOOST,boost/version.hpp,jump_fcontext,-l:libboost_context.a)
optional_flags += -Iimpls/boost
endif
