about    := the Portable Coroutine Library
header   := pcl.h
function := co_create
libs     := -lpcl
packages := libpcl1-dev
tools    := undefined
