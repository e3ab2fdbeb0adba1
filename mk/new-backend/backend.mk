# One line for `make list` and the report.
about := a thread each, with semaphores; both threads on one CPU

# True of threads, and leaves hardware shadow stacks on. Remove it if your library switches stacks.
switches_stacks := no

# For a library on the system. Where it is absent, the backend is skipped and the package named.
# header   := mylib.h
# function := mylib_switch
# libs     := -lmylib
# packages := libmylib-dev

# Where it is for one architecture only.
# arch := x86_64
