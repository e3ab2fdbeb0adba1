include impls/boost/boost.mk
about     = Boost.Coroutine2 $(BOOST_VERSION), which throws an exception to destroy each coroutine
style    := a35f00 d
quick    := no
uses     := boost
function := jump_fcontext
libs     := -l:libboost_context.a
packages  = $(call boost_package,context) g++
source_cflags := -DNDEBUG
# The other tools need a Boost that was built for them.
tools    := undefined
