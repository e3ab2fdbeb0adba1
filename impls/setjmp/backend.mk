about := the C library's _setjmp and _longjmp
style := 8650c4 v
