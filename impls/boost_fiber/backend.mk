include impls/boost/boost.mk
about     = Boost.Fiber $(BOOST_VERSION): each switch goes through its scheduler
style    := b0306a H
quick    := no
uses     := boost
function := jump_fcontext
# Shared, so that a program and its plugins have one scheduler on each thread.
libs     := -lboost_fiber -lboost_context
packages  = $(call boost_package,fiber) g++
source_cflags := -DNDEBUG
# The other tools need a Boost that was built for them.
tools    := undefined
