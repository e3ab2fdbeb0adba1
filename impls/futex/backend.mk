about := a thread each, with a futex; both threads on one CPU
style := 8a5a2b >
switches_stacks := no
