about    := GNU Pth's user-space contexts, without its scheduler
header   := pth.h
function := pth_uctx_switch
libs     := -lpth
packages := libpth-dev
tools    := undefined
