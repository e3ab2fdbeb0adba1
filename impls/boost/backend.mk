include impls/boost/boost.mk
about     = Boost.Context $(BOOST_VERSION)$(if $(filter x86_64,$(MACHINE)),$(SAVES_MODE))
SAVES_MODE := , whose switch also saves the floating-point mode
style    := d99000 ^
function := jump_fcontext
libs     := -l:libboost_context.a
packages  = $(call boost_package,context)
