// Marks a hot function to be compiled twice on x86-64: for any processor, and for those with AVX2
// and a popcount instruction. The loader picks one. ARM64 has both in its baseline.
#pragma once

#include <cstdlib>

#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define TABIYA_WIDE_IF_POSSIBLE __attribute__((target_clones("avx2", "default"), flatten))
#else
#define TABIYA_WIDE_IF_POSSIBLE
#endif
