# What the backends of Boost have in common.
header := boost/version.hpp
BOOST_VERSION = $(subst _,.,$(shell $(CC) $(CFLAGS) -E -dM -include boost/version.hpp -xc /dev/null \
    2>/dev/null | sed -n 's/.*BOOST_LIB_VERSION "\(.*\)"/\1/p'))

# $(call boost_package,library). Debian's versions of Boost conflict, so all must be of the one that
# is installed.
boost_package = $(or $(BOOST_VERSION:%=libboost-$1%-dev),libboost-$(1)1.81-dev|libboost-$1-dev)
