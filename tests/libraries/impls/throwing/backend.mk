about    := Boost.Coroutine2 as the guide of 0.1.0 would have it: on its own stacks, catching all
header   := boost/version.hpp
function := jump_fcontext
libs     := -lboost_context
packages := libboost-context-dev
