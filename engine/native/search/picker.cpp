#include "engine/native/search/picker.h"

#include "engine/native/exchange.h"

namespace tabiya {
namespace {

// A score carries its move's place in the list in its low bits, so that finding the best move is
// a plain maximum, which the compiler turns into vector instructions.
constexpr int kPlaces = 512;
static_assert(kPlaces >= kMaxMoves);

constexpr int with_place(int score, int place) { return score * kPlaces + place; }
constexpr int place_of(int ranked) { return ranked & (kPlaces - 1); }

// Those that no defender can save: a queen under attack, and any piece that a pawn attacks. Their
// escapes come early, or a shallow node would prune them all and take the piece for lost.
Bitboard endangered_pieces(const Position& position, Bitboard attacked) {
    const Color us = position.side_to_move();
    return (position.pieces(us, Queen) & attacked) |
           (position.officers(us) & pawn_cover(~us, position.pieces(~us, Pawn)));
}

}  // namespace

MovePicker::MovePicker(const Frame* frame, NodeHistory history, Move first, Scope scope)
    : position_(frame->position),
      attacked_(frame->attacked),
      history_(history),
      scope_(scope),
      first_(scope == Scope::All || (first && is_noisy(position_, first)) ? first : Move{}),
      killer_(scope == Scope::All ? frame->killer : Move{}) {}

Move MovePicker::next() {
    switch (stage_) {
        case Stage::First:
            stage_ = Stage::ListNoisy;
            if (first_) return first_;
            [[fallthrough]];

        case Stage::ListNoisy:
            list_noisy();
            stage_ = Stage::GoodNoisy;
            [[fallthrough]];

        case Stage::GoodNoisy:
            while (next_ < moves_.size()) {
                const int score = take_best();
                const Move move = moves_[next_++];
                if (move == first_) continue;
                // The forcing search applies its own, stricter test.
                if (scope_ != Scope::All ||
                    exchange_at_least(position_, move, -score / parameters::kOrderPerExchangeSlack))
                    return move;
                moves_[bad_count_++] = move;
            }
            if (scope_ == Scope::Noisy) return Move{};
            stage_ = Stage::Killer;
            [[fallthrough]];

        case Stage::Killer:
            stage_ = Stage::ListQuiet;
            if (!skip_quiets_ && killer_ && killer_ != first_ && !is_noisy(position_, killer_) &&
                position_.allows(killer_))
                return killer_;
            [[fallthrough]];

        case Stage::ListQuiet:
            if (!skip_quiets_) list_quiet();
            stage_ = Stage::Quiet;
            [[fallthrough]];

        case Stage::Quiet:
            while (!skip_quiets_ && next_ < moves_.size()) {
                take_best();
                const Move move = moves_[next_++];
                if (move != first_ && move != killer_) return move;
            }
            stage_ = Stage::BadNoisy;
            [[fallthrough]];

        case Stage::BadNoisy:
            if (next_bad_ < bad_count_) return moves_[next_bad_++];
    }
    return Move{};
}

// Brings the best remaining move to `next_`, and returns its score. Most nodes need only a few
// moves, so this beats sorting.
int MovePicker::take_best() {
    int best = scores_[next_];
    for (int place = next_ + 1; place < moves_.size(); ++place)
        best = std::max(best, scores_[place]);
    const int place = place_of(best);
    std::swap(moves_[next_], moves_[place]);
    scores_[place] = scores_[next_] - next_ + place;
    return (best - place) / kPlaces;
}

// The most valuable victim first, tempered by how such captures have fared.
void MovePicker::list_noisy() {
    add_noisy_moves(position_, moves_);
    for (int place = 0; place < moves_.size(); ++place) {
        const Move move = moves_[place];
        const int gain =
            kExchangeValue[position_.captured_by(move)] + kExchangeValue[move.promotion()];
        scores_[place] = with_place(parameters::kVictimOrder * gain + history_.noisy(move), place);
    }
}

void MovePicker::list_quiet() {
    if (scope_ == Scope::All)
        add_quiet_moves(position_, moves_);
    else
        add_quiet_checks(position_, moves_);
    const CheckSquares checks(position_);
    const Bitboard must_flee = endangered_pieces(position_, attacked_);
    for (int place = next_; place < moves_.size(); ++place) {
        const Move move = moves_[place];
        const bool safe_check =
            contains(checks.of[position_.type_on(move.from())] & ~attacked_, move.to());
        const bool escape = contains(must_flee, move.from()) && !contains(attacked_, move.to());
        const int urgency =
            parameters::kCheckOrder * safe_check + parameters::kEscapeOrder * escape;
        scores_[place] = with_place(history_.quiet_score(move) + urgency, place);
    }
}

}  // namespace tabiya
