#pragma once

#include <dlfcn.h>

// For the functions that stand in for the C library's.

#define CALLER __builtin_return_address(0)

/// The function of this name that the rest of the process uses.
#define OF_THE_HOST(name)                                                                    \
  [] {                                                                                       \
    static const auto own = reinterpret_cast<decltype(&::name)>(dlsym(RTLD_DEFAULT, #name)); \
    return own;                                                                              \
  }()
