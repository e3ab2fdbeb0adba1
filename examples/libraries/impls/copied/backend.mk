about    := a library that runs all coroutines on one stack, and copies their frames out
function := makecontext
missing  := this C library has no makecontext
tools    := undefined
