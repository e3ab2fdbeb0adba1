about := a thread each, with a futex; both threads on one CPU
switches_stacks := no
