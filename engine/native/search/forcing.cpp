// Beyond the horizon: Kaissa's forcing search. The side to move may stand on the evaluation, or
// go on with captures, with checks on the first ply, and with every reply to a check.
#include "engine/native/eval/kpk.h"
#include "engine/native/exchange.h"
#include "engine/native/search/node.h"

namespace tabiya {

int Worker::search_forcing(Frame* frame, int alpha, int beta, bool with_checks) {
    using namespace parameters;
    using Scope = MovePicker::Scope;
    const bool principal = beta - alpha > 1;
    if (const std::optional<int> score = enter(frame, alpha, beta)) return *score;

    const Position& position = frame->position;
    const bool in_check = position.in_check();
    if (is_kpk(position) && !kpk_wins(position)) return kDraw;

    Memo memo = recall(frame);
    if (!principal && memo.settles(beta) && position.halfmove_clock() < kTableTrustClock)
        return memo.score;
    const auto remember = [&](Move move, int score) {
        shared_.table.store(position.key(), frame->ply,
                            {move, score, memo.evaluation, 0,
                             score >= beta ? LowerBound : UpperBound, memo.was_principal});
        return score;
    };

    int best_score = mated_in(frame->ply);
    frame->evaluation = kNoScore;
    if (!in_check) {
        // With only king and pawns to move, standing pat may be a stalemate.
        if (!position.officers(position.side_to_move()) && count_legal_moves(position) == 0)
            return kDraw;
        if (memo.evaluation == kNoScore) memo.evaluation = evaluator_.evaluate(position);
        best_score = frame->evaluation = corrected(frame, memo.evaluation);
        if (!principal && !is_mate(memo.score) && memo.settles(best_score)) best_score = memo.score;
        if (best_score >= beta) return memo.bound ? best_score : remember(Move{}, best_score);
        alpha = std::max(alpha, best_score);
    }

    const int standing = best_score;
    if (in_check || with_checks) frame->attacked = position.attacked_by(~position.side_to_move());
    MovePicker picker(frame, history_at(frame), memo.move,
                      in_check      ? Scope::All
                      : with_checks ? Scope::NoisyAndChecks
                                    : Scope::Noisy);
    Move best_move{};
    while (const Move move = picker.next()) {
        // Nothing is pruned until one reply to a check is known to avoid mate.
        if (!is_loss(best_score)) {
            if (in_check && !is_noisy(position, move)) break;
            // Delta pruning: even winning the victim for nothing would not reach alpha.
            const int hope = standing + kDeltaMargin + kExchangeValue[position.captured_by(move)];
            if (!in_check && hope <= alpha && position.is_capture(move) && !move.is_promotion() &&
                !position.gives_direct_check(move)) {
                best_score = std::max(best_score, hope);
                continue;
            }
            if (!exchange_at_least(position, move, 0)) continue;
        }

        play(frame, move);
        const int score = -search_forcing(frame + 1, -beta, -alpha, false);
        if (stopped_) return kDraw;

        best_score = std::max(best_score, score);
        if (score > alpha) {
            alpha = score;
            best_move = move;
            if (principal) extend_variation(frame->ply, move);
            if (score >= beta) break;
        }
    }
    return remember(best_move, best_score);
}

}  // namespace tabiya
