about    := the C library's swapcontext
style    := cc62a0 X
header   := ucontext.h
function := makecontext
missing  := this C library has no makecontext
