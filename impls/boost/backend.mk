about     = Boost.Context $(BOOST_VERSION)$(if $(filter x86_64,$(MACHINE)),$(SAVES_MODE))
SAVES_MODE := , whose switch also saves the floating-point mode
style    := d99000 ^
header   := boost/version.hpp
function := jump_fcontext
libs     := -l:libboost_context.a
# Debian's versions of Boost conflict, so one that is installed will do.
packages := libboost-context1.81-dev|libboost-context-dev
BOOST_VERSION = $(subst _,.,$(shell $(CC) $(CFLAGS) -E -dM -include boost/version.hpp -xc /dev/null \
    2>/dev/null | sed -n 's/.*BOOST_LIB_VERSION "\(.*\)"/\1/p'))
