// What the processor can do.
#pragma once

namespace tabiya {

// Whether it has every instruction that the `_avx2` build may use, and the system allows them.
bool runs_avx2();

}  // namespace tabiya
