about    := the C library's swapcontext
style    := cc62a0 X
role     := usual
header   := ucontext.h
function := makecontext
missing  := this C library has no makecontext
