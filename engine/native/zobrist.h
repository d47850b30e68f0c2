// The random numbers behind a position's key.
//
// Keys are stored in users' case bases: the seed, the generator and the order of drawing are part
// of that format, and a test pins them.
#pragma once

#include "engine/native/types.h"

namespace tabiya {

struct Zobrist {
    Key piece[kPieces][64];
    Key castling[16];
    Key en_passant[8];
    Key black_to_move;
};

// Steele, Lea and Flood's SplitMix64.
constexpr std::uint64_t split_mix(std::uint64_t& state) {
    std::uint64_t z = state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

inline constexpr Zobrist kZobrist = [] {
    Zobrist keys{};
    std::uint64_t state = 0x746162697961;  // "tabiya"
    for (auto& squares : keys.piece)
        for (Key& key : squares) key = split_mix(state);
    for (Key& key : keys.castling) key = split_mix(state);
    for (Key& key : keys.en_passant) key = split_mix(state);
    keys.black_to_move = split_mix(state);
    return keys;
}();

}  // namespace tabiya
