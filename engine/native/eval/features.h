// The named features of the point count. docs/engine.md says what each one means.
#pragma once

#include <cstdint>

// clang-format off
#define TABIYA_FEATURES(X)                                                                      \
    X(material) X(imbalance) X(placement) X(tempo) X(known_ending)                              \
    X(isolated_pawn) X(doubled_pawn) X(backward_pawn) X(hanging_pawns) X(pawn_chain)            \
    X(pawn_duo) X(cramping_pawn) X(candidate_passer) X(passed_pawn) X(rook_behind_passer)       \
    X(mobility) X(outpost) X(outpost_in_reach) X(sheltered_minor) X(closed_position)            \
    X(bishop_pair) X(bad_bishop) X(long_diagonal) X(open_file) X(half_open_file)                \
    X(seventh_rank) X(connected_rooks) X(trapped_rook) X(exposed_queen)                         \
    X(king_shelter) X(pawn_storm) X(king_attack) X(king_proximity) X(active_king)               \
    X(castling_rights) X(threat) X(loose_piece) X(pawn_push_threat) X(queen_harassment)         \
    X(restriction) X(space) X(centre_control)
// clang-format on

namespace tabiya {

#define TABIYA_ENUMERATOR(name) name,
enum class Feature : std::uint8_t { TABIYA_FEATURES(TABIYA_ENUMERATOR) };
#undef TABIYA_ENUMERATOR

#define TABIYA_NAME(name) #name,
inline constexpr const char* kFeatureNames[] = {TABIYA_FEATURES(TABIYA_NAME)};
#undef TABIYA_NAME

}  // namespace tabiya
