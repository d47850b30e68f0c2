// Asks for memory that will soon be read. Standard C++ has no word for it.
#pragma once

#ifdef _MSC_VER
#include <intrin.h>
#endif

namespace tabiya {

inline void prefetch(const void* address) {
#if defined(__GNUC__) || defined(__clang__)
    __builtin_prefetch(address);
#elif defined(_M_ARM64)
    __prefetch(address);
#else
    _mm_prefetch(static_cast<const char*>(address), _MM_HINT_T0);
#endif
}

}  // namespace tabiya
