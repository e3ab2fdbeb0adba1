about    := a sleeping thread's identity for each coroutine, with none of tls_x64's cures
arch     := x86_64
header   := ucontext.h asm/prctl.h
function := makecontext
