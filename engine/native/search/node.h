// What every kind of node does: arriving, consulting the table, and making a move.
#pragma once

#include "engine/native/search/worker.h"
#include "engine/native/zobrist.h"

namespace tabiya {

// Right unless castling, promotion or en passant comes into it. Known before the move is made, it
// gives the table's memory that much longer to arrive.
inline Key likely_key_after(const Position& position, Move move) {
    const Key key = position.key() ^ kZobrist.black_to_move;
    if (!move) return key;
    const Piece mover = position.piece_on(move.from()), victim = position.piece_on(move.to());
    return key ^ kZobrist.piece[mover][move.from()] ^ kZobrist.piece[mover][move.to()] ^
           (victim == NoPiece ? 0 : kZobrist.piece[victim][move.to()]);
}

// Returns the node's score if the rules, or the end of the search, already decide it.
inline std::optional<int> Worker::enter(Frame* frame, int& alpha, int& beta) {
    variations_[frame->ply].length = 0;
    selective_depth_ = std::max(selective_depth_, frame->ply);
    if (nodes_ >= next_poll_) poll();
    if (stopped_ || is_draw(frame)) return kDraw;
    if (frame->ply >= kMaxPly) return evaluator_.evaluate(frame->position);

    // Mate distance: nothing here can beat a shorter mate that is already in hand.
    alpha = std::max(alpha, mated_in(frame->ply));
    beta = std::min(beta, mate_in(frame->ply + 1));
    if (alpha >= beta) return alpha;
    return std::nullopt;
}

inline bool Worker::is_draw(const Frame* frame) const {
    const Position& position = frame->position;
    if (position.halfmove_clock() >= 100)  // Mate on the hundredth ply still counts.
        return !position.in_check() || count_legal_moves(position) > 0;
    if (position.has_insufficient_material()) return true;

    // What can be repeated once within the search can be repeated again. A position from the game
    // itself is a draw only at its third appearance.
    const Key* const now = &keys_[root_index_ + frame->ply];
    int appearances = 1;
    for (int back = 4; back <= frame->reversible_plies; back += 2)
        if (now[-back] == *now && (back < frame->ply || ++appearances == 3)) return true;
    return false;
}

// The table's memo, with a move that is legal here or none.
inline Memo Worker::recall(const Frame* frame) const {
    const Memo memo = shared_.table.probe(frame->position.key(), frame->ply);
    return !memo.move || frame->position.allows(memo.move) ? memo : Memo{};
}

inline int Worker::corrected(const Frame* frame, int raw_evaluation) const {
    using parameters::kFadeClock;
    const Position& position = frame->position;
    // A known ending needs no correction, and its small steps of progress would drown in one.
    if (!several(position.pieces(White)) || !several(position.pieces(Black))) return raw_evaluation;
    const int faded = raw_evaluation * (kFadeClock - position.halfmove_clock()) / kFadeClock;
    return std::clamp(faded + history_at(frame).correction(), -kMaxEvaluation, kMaxEvaluation);
}

// Sets up the next frame. No move means a pass. There is nothing to undo afterwards.
inline void Worker::play(Frame* frame, Move move) {
    Frame* const next = frame + 1;
    shared_.table.prefetch(likely_key_after(frame->position, move));
    next->position = frame->position;
    if (move)
        next->position.play(move);
    else
        next->position.pass();

    frame->move = move;
    frame->mover = move ? frame->position.piece_on(move.from()) : NoPiece;
    frame->move_is_quiet = move && !is_noisy(frame->position, move);
    frame->sequel = &history_->sequels[frame->mover][move.to()];
    next->reversible_plies =
        move ? std::min(frame->reversible_plies + 1, next->position.halfmove_clock()) : 0;
    next->double_extensions = frame->double_extensions;
    keys_[root_index_ + next->ply] = next->position.key();
    history_at(next).prefetch_correction();
    ++nodes_;
}

inline void Worker::extend_variation(int ply, Move move) {
    Variation& here = variations_[ply];
    const Variation& rest = variations_[ply + 1];
    here.moves[0] = move;
    std::copy_n(rest.moves.begin(), rest.length, here.moves.begin() + 1);
    here.length = rest.length + 1;
}

}  // namespace tabiya
