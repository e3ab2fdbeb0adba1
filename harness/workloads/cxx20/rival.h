/* The rival cxx20. Each workload's version is its NAME.cxx20.baselines.cc, which is compiled as C
   where C++20 does not build. */
#ifndef CXX20_RIVAL_H
#define CXX20_RIVAL_H

#include "workload.h"

#ifdef __cplusplus
#include "coroutines.hpp"
#define CXX20_RUN(function) .run = (function)
#else
#define CXX20_RUN(function) .missing = "needs C++20 coroutines (package g++, version 11 or later)"
#endif

/* The rest are the fields of a BASELINE. */
#define CXX20_BASELINE(...)                                                                        \
    BASELINE(.name = "cxx20", .role = "coroutines", .colour = "000000",                            \
             .about = "C++20 coroutines, with symmetric transfer and frames from a free list",     \
             .limits = "has no stack, so every caller of a yield must become a C++ coroutine; "    \
                       "no misuse checks",                                                         \
             .capabilities =                                                                       \
                 CORO_NESTS | CORO_ADDRESSES | CORO_THREADS | CORO_MIGRATES | CORO_SAME_THREAD,    \
             __VA_ARGS__)

#endif
