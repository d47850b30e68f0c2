// What a thread learns as it searches: which moves tend to work, and where the evaluation errs.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "engine/native/position.h"
#include "engine/native/prefetch.h"
#include "engine/native/search/parameters.h"

namespace tabiya {

// A running opinion within +-limit. The nearer it is to a limit, the less it moves toward it.
template <int limit>
class Opinion {
  public:
    operator int() const { return value_; }
    void nudge(int bonus) { value_ += std::int16_t(bonus - value_ * std::abs(bonus) / limit); }

  private:
    std::int16_t value_ = 0;
};

using MoveOpinion = Opinion<parameters::kHistoryLimit>;
using Correction = Opinion<parameters::kCorrectionLimit>;

// All that is known about what follows one move: by the piece and destination of a later one.
struct Sequel {
    MoveOpinion moves[kPieces][64];
    Correction correction[kPieces][64];
};

struct History {
    static constexpr int kCorrectionSlots = 1 << 14;

    // By side, whether the move's two squares are attacked, and the squares themselves.
    MoveOpinion quiet[2][2][2][64 * 64];
    // By piece, destination and victim.
    MoveOpinion noisy[kPieces][64][kPieceTypes + 1];
    // By the piece and destination of the earlier move; `NoPiece` stands for no move.
    Sequel sequels[kPieces + 1][64];
    // By side to move, and a hash of the pawns or of one side's pieces.
    Correction by_pawns[2][kCorrectionSlots];
    Correction by_pieces[2][2][kCorrectionSlots];
};

constexpr int history_bonus(int depth) {
    using namespace parameters;
    return std::min(kHistorySlope * depth - kHistoryOffset, kHistoryCap);
}

// One ply of the line being searched. The frames lie in an array, so `this[-1]` is the ply before.
struct Frame {
    Position position;
    int ply = 0;
    int reversible_plies = 0;  // How far back a repetition could lie.
    int double_extensions = 0;
    int cutoffs = 0;        // Among this node and its elder siblings.
    int evaluation = 0;     // Static and corrected; `kNoScore` in check.
    Bitboard attacked = 0;  // By the opponent.
    Move killer{};
    Move excluded{};  // Left out, to learn whether it is the only good move.

    // The move being searched from here.
    Move move{};
    Piece mover = NoPiece;
    bool move_is_quiet = false;
    Sequel* sequel = nullptr;
};

// The history tables as they apply to one node.
class NodeHistory {
  public:
    static constexpr int kLookBack = 4;  // The frames needed before the root.

    NodeHistory(History& history, const Frame* frame)
        : history_(history), frame_(frame), position_(frame->position) {}

    int quiet_score(Move move) const {
        const Piece piece = position_.piece_on(move.from());
        return butterfly(move) + after(1, piece, move) + after(2, piece, move) +
               after(kLookBack, piece, move) / 2;
    }

    void reward_quiet(Move move, int bonus) const {
        const Piece piece = position_.piece_on(move.from());
        butterfly(move).nudge(bonus);
        for (int plies : {1, 2, kLookBack})
            if (frame_[-plies].move) after(plies, piece, move).nudge(bonus);
    }

    // In centipawns: what a quiet move did to its side's evaluation.
    void learn_gain(Move move, int gain) const {
        using namespace parameters;
        butterfly(move).nudge(kHistoryPerCentipawn *
                              std::clamp(gain + kWorthOfTurn, -kGainCap, kGainCap));
    }

    MoveOpinion& butterfly(Move move) const {
        const Bitboard attacked = frame_->attacked;
        return history_.quiet[position_.side_to_move()][contains(attacked, move.from())]
                             [contains(attacked, move.to())][move.from_to()];
    }

    MoveOpinion& noisy(Move move) const {
        return history_
            .noisy[position_.piece_on(move.from())][move.to()][position_.captured_by(move)];
    }

    // In centipawns, to be added to the static evaluation.
    int correction() const {
        int sum = 0;
        for_each_correction([&](Correction& entry) { sum += entry; });
        return sum / parameters::kCorrectionPerCentipawn;
    }

    void prefetch_correction() const {
        for_each_correction([](Correction& entry) { prefetch(&entry); });
    }

    void learn_error(int error, int depth) const {
        using namespace parameters;
        const int bonus =
            std::clamp(error * depth / kCorrectionDepthDivisor, -kCorrectionCap, kCorrectionCap);
        for_each_correction([&](Correction& entry) { entry.nudge(bonus); });
    }

  private:
    MoveOpinion& after(int plies, Piece piece, Move move) const {
        return frame_[-plies].sequel->moves[piece][move.to()];
    }

    template <typename Visit>
    void for_each_correction(Visit visit) const {
        constexpr int kSlots = History::kCorrectionSlots;
        const Color us = position_.side_to_move();
        visit(history_.by_pawns[us][position_.pawn_key() % kSlots]);
        for (Color color : {White, Black})
            visit(history_.by_pieces[us][color][position_.piece_key(color) % kSlots]);
        if (const Frame& last = frame_[-1]; last.move)
            visit(frame_[-2].sequel->correction[last.mover][last.move.to()]);
    }

    History& history_;
    const Frame* frame_;
    const Position& position_;
};

}  // namespace tabiya
