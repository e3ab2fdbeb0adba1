about    := ucontext, with the context kept at the stack's low end, as libco and PCL keep theirs
header   := ucontext.h
function := makecontext
