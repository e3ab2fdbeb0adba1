about    := jump_fcontext, which leaves by a jump, wrapped in backend.c
include impls/boost/boost.mk
function := jump_fcontext
libs     := -l:libboost_context.a
uses     := boost
packages  = $(call boost_package,context)
