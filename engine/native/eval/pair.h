// A middlegame value and an endgame value, in centipawns.
#pragma once

#include <cstdint>

namespace tabiya {

// Both halves share one integer, so that one addition serves the two.
class Pair {
  public:
    constexpr Pair() = default;
    constexpr Pair(int middlegame, int endgame) : both_(endgame * kHalf + middlegame) {}

    constexpr int middlegame() const { return std::int16_t(both_); }
    constexpr int endgame() const { return (both_ + kHalf / 2) >> 16; }

    constexpr Pair operator+(Pair other) const { return Pair(both_ + other.both_); }
    constexpr Pair operator-(Pair other) const { return Pair(both_ - other.both_); }
    constexpr Pair operator*(int count) const { return Pair(both_ * count); }
    constexpr void operator+=(Pair other) { both_ += other.both_; }

  private:
    static constexpr std::int32_t kHalf = 1 << 16;

    constexpr explicit Pair(std::int32_t both) : both_(both) {}

    std::int32_t both_ = 0;
};

}  // namespace tabiya
