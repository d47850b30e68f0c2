// It is not part of unity.cpp, since the macros of <windows.h> would spoil the engine's names.
#include "engine/native/processor.h"

#if defined(_WIN32) && defined(TABIYA_X86_64)
#include <intrin.h>
#include <windows.h>
#endif

namespace tabiya {

bool runs_avx2() {
#if !defined(TABIYA_X86_64)
    return false;
#elif defined(_WIN32)
    // MSVC's /arch:AVX2 also allows FMA and LZCNT. The leaves and bits are those of Intel's manual.
    enum Register { Eax, Ebx, Ecx, Edx };
    const auto has = [](unsigned leaf, Register where, int bit) {
        int registers[4];
        __cpuidex(registers, int(leaf), 0);
        return (registers[where] >> bit & 1) != 0;
    };
    const bool popcnt = has(1, Ecx, 23), fma = has(1, Ecx, 12), lzcnt = has(0x80000001, Ecx, 5);
    const bool bmi = has(7, Ebx, 3), bmi2 = has(7, Ebx, 8), avx2 = has(7, Ebx, 5);
    const bool saves_wide_registers = GetEnabledXStateFeatures() & XSTATE_MASK_AVX;
    return popcnt && fma && lzcnt && bmi && bmi2 && avx2 && saves_wide_registers;
#else
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt");
#endif
}

}  // namespace tabiya
