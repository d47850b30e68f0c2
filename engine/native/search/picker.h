// Hands out a node's legal moves, likeliest first, generating each kind only when it is reached:
// the table's move, good captures, the killer, quiet moves by history, and losing captures.
#pragma once

#include "engine/native/movegen.h"
#include "engine/native/search/history.h"

namespace tabiya {

class MovePicker {
  public:
    enum class Scope { All, Noisy, NoisyAndChecks };

    // `first` must be legal or no move.
    MovePicker(const Frame* frame, NodeHistory history, Move first, Scope scope);

    // No move when there are no more.
    Move next();

    void skip_quiet_moves() { skip_quiets_ = true; }

  private:
    enum class Stage {
        First,
        ListNoisy,
        GoodNoisy,
        Killer,
        ListQuiet,
        Quiet,
        BadNoisy,
    };

    int take_best();
    void list_noisy();
    void list_quiet();

    const Position& position_;
    const Bitboard attacked_;
    const NodeHistory history_;
    const Scope scope_;
    const Move first_;
    Move killer_;
    Stage stage_ = Stage::First;
    bool skip_quiets_ = false;

    // Moves before `next_` are spent, and their room is reused for the losing captures.
    MoveList moves_;
    int scores_[kMaxMoves];
    int next_ = 0;
    int bad_count_ = 0;
    int next_bad_ = 0;
};

}  // namespace tabiya
