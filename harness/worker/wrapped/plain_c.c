/* A library that brings a C++ runtime must not read slower for what our layer does beside one. A
   workload that is built with exceptions still turns that on. */
#include "coro.h"

const char coro_bodies_are_plain_c = 1;
