about := the C library's _setjmp and _longjmp
style := 8650c4 v
# The first switch allocates the gap between two stacks, which must be neither probed nor checked.
source_cflags := -fno-stack-clash-protection -fno-stack-check -fno-stack-protector -fno-lto
