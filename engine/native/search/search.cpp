// The full-width search: fail-soft alpha-beta, with a null window off the principal variation.
#include <cmath>

#include "engine/native/eval/kpk.h"
#include "engine/native/exchange.h"
#include "engine/native/search/node.h"

namespace tabiya {

using namespace parameters;

namespace {

// 32 ln(n), so that the product of two is in 1024ths.
const std::array<int, kMaxMoves + 1> kLogarithm = [] {
    std::array<int, kMaxMoves + 1> table{};
    for (int n = 1; n <= kMaxMoves; ++n) table[n] = int(32 * std::log(n) + 0.5);
    return table;
}();

// The later a move comes and the deeper the node, the less of the depth it gets.
int base_reduction(bool quiet, int depth, int move_count) {
    const int lateness = kLogarithm[depth] * kLogarithm[move_count];
    return quiet ? kQuietReductionBase + kQuietReductionSlope * lateness / kPlyFraction
                 : kNoisyReductionBase + kNoisyReductionSlope * lateness / kPlyFraction;
}

// The enemy has a queen, and attacks more than one square next to the king. A static evaluation
// is at its least reliable here, and mates hide behind sacrifices.
bool king_is_pressed(const Frame& frame) {
    const Color us = frame.position.side_to_move();
    return frame.position.pieces(~us, Queen) &&
           several(frame.attacked & king_attacks(frame.position.king(us)));
}

// A man lands close to the enemy king, with his queen on the board. Sacrifices work most often
// there.
bool lands_near_king(const Position& position, Move move) {
    const Color us = position.side_to_move();
    return position.pieces(us, Queen) && distance(move.to(), position.king(~us)) <= kAttackDistance;
}

// Whether the piece just moved bears on the enemy king's neighbours, with its queen still there.
bool joins_king_attack(const Position& after, Move move) {
    const Color defender = after.side_to_move();
    const PieceType type = after.type_on(move.to());
    const Bitboard reach = type == Pawn ? 0 : attacks(type, move.to(), after.occupied());
    return after.pieces(~defender, Queen) &&
           ((reach | bit(move.to())) & king_attacks(after.king(defender)));
}

}  // namespace

int Worker::search(Frame* frame, int alpha, int beta, int depth, bool expect_cut) {
    if (depth <= 0) return search_forcing(frame, alpha, beta, true);
    const bool principal = beta - alpha > 1;
    if (const std::optional<int> score = enter(frame, alpha, beta)) return *score;

    // A drawn pawn ending needs no search. A won one does, to find the way forward.
    const Position& position = frame->position;
    if (is_kpk(position) && !kpk_wins(position)) return kDraw;

    // The table never ends a principal node, so that the line to it is whole.
    Node node{frame, alpha, beta, std::min(depth, kMaxDepth), principal, expect_cut};
    if (!frame->excluded) node.memo = recall(frame);
    if (!principal && node.memo.depth >= depth && node.memo.settles(beta) &&
        position.halfmove_clock() < kTableTrustClock) {
        if (node.memo.score >= beta && node.memo.move && !is_noisy(position, node.memo.move)) {
            frame->attacked = position.attacked_by(~position.side_to_move());
            history_at(frame).reward_quiet(node.memo.move, history_bonus(depth) / 2);
        }
        return node.memo.score;
    }
    node.memo.was_principal |= principal;

    assess(node);
    if (!principal && !position.in_check() && !frame->excluded)
        if (const std::optional<int> score = prune_node(node)) return *score;

    if (!node.memo.move && !frame->excluded && depth >= kUnknownNodeDepth &&
        (principal || expect_cut))
        --node.depth;
    return search_moves(node);
}

// The static view of a node, on which the pruning rests.
void Worker::assess(Node& node) {
    Frame* const frame = node.frame;
    const Position& position = frame->position;
    frame[1].killer = Move{};
    frame[2].cutoffs = 0;
    frame->attacked = position.attacked_by(~position.side_to_move());
    if (position.in_check()) {
        frame->evaluation = kNoScore;
        return;
    }

    if (!frame->excluded) {  // Otherwise this is a second look at a node already assessed.
        node.raw_evaluation =
            node.memo.evaluation != kNoScore ? node.memo.evaluation : evaluator_.evaluate(position);
        frame->evaluation = corrected(frame, node.raw_evaluation);
        if (const Frame& last = frame[-1]; last.move_is_quiet && last.evaluation != kNoScore)
            history_at(&last).learn_gain(last.move, -frame->evaluation - last.evaluation);
    }
    const bool table_knows = !is_mate(node.memo.score) && node.memo.settles(frame->evaluation);
    node.estimate = table_knows ? node.memo.score : frame->evaluation;

    const int before = frame[frame[-2].evaluation != kNoScore ? -2 : -4].evaluation;
    node.improving = before == kNoScore || frame->evaluation > before;
}

// The ways to settle a null-window node without searching its moves in full.
std::optional<int> Worker::prune_node(Node& node) {
    if (is_mate(node.beta)) return std::nullopt;

    if (node.depth <= kReverseFutilityDepth && !king_is_pressed(*node.frame) &&
        node.estimate - kReverseFutilityMargin * (node.depth - node.improving) >= node.beta)
        return (node.estimate + node.beta) / 2;

    if (node.depth <= kRazorDepth && node.estimate + kRazorMargin * node.depth < node.alpha) {
        const int score = search_forcing(node.frame, node.alpha, node.beta, true);
        if (score <= node.alpha) return score;
    }

    if (const std::optional<int> score = try_null_move(node)) return score;
    return try_probcut(node);
}

std::optional<int> Worker::try_null_move(Node& node) {
    Frame* const frame = node.frame;
    const Position& position = frame->position;
    // With only pawns left, or against a bare king, passing may be better than any move.
    if (node.depth < kNullDepth || node.estimate < node.beta || frame->evaluation < node.beta ||
        !frame[-1].move || frame->ply < no_null_before_ply_ ||
        !position.officers(position.side_to_move()) ||
        !several(position.pieces(~position.side_to_move())))
        return std::nullopt;

    const int surplus = (node.estimate - node.beta) / kNullSurplusPerPly;
    const int depth = node.depth - kNullReduction - node.depth / kNullDepthDivisor -
                      std::min(surplus, kNullMaxSurplusPlies);
    play(frame, Move{});
    const int score = -search(frame + 1, -node.beta, -node.alpha, depth, !node.expect_cut);
    if (score < node.beta) return std::nullopt;

    // In case of zugzwang, real moves must confirm a deep cut, or one by a side with a lone piece.
    const bool lone_piece = !several(position.officers(position.side_to_move()));
    if ((node.depth >= kNullVerifyDepth || lone_piece) && depth > 0 && no_null_before_ply_ == 0) {
        no_null_before_ply_ = frame->ply + depth;
        const int verified = search(frame, node.alpha, node.beta, depth, false);
        no_null_before_ply_ = 0;
        if (verified < node.beta) return std::nullopt;
    }
    return is_win(score) ? node.beta : score;  // A mate after a pass proves nothing.
}

std::optional<int> Worker::try_probcut(Node& node) {
    Frame* const frame = node.frame;
    const int target = node.beta + kProbCutMargin, depth = node.depth - kProbCutReduction;
    if (node.depth < kProbCutDepth || (node.memo.depth > depth && node.memo.score < target))
        return std::nullopt;

    MovePicker picker(frame, history_at(frame), node.memo.move, MovePicker::Scope::Noisy);
    while (const Move move = picker.next()) {
        if (!exchange_at_least(frame->position, move, target - frame->evaluation)) continue;
        play(frame, move);
        int score = -search_forcing(frame + 1, -target, 1 - target, false);
        if (score >= target)
            score = -search(frame + 1, -target, 1 - target, depth, !node.expect_cut);
        if (stopped_) return kDraw;
        if (score >= target) {
            shared_.table.store(
                frame->position.key(), frame->ply,
                {move, score, node.raw_evaluation, depth + 1, LowerBound, node.memo.was_principal});
            return score;
        }
    }
    return std::nullopt;
}

int Worker::search_moves(Node& node) {
    Frame* const frame = node.frame;
    const Position& position = frame->position;
    const NodeHistory history = history_at(frame);
    MovePicker picker(frame, history, node.memo.move, MovePicker::Scope::All);
    MoveList tried;

    while (const Move move = picker.next()) {
        if (move == frame->excluded) continue;
        ++node.move_count;
        const int record =
            is_noisy(position, move) ? history.noisy(move) : history.quiet_score(move);
        if (prune_move(node, move, record, picker)) continue;

        int extension = 0;
        if (may_be_singular(node, move)) {
            const int threshold = node.memo.score - kSingularMarginPerPly * node.depth;
            const int second_best = search_without(node, move, threshold);
            if (second_best < threshold)
                extension =
                    1 + (!node.principal && second_best < threshold - kDoubleExtensionMargin &&
                         frame->double_extensions < kMaxDoubleExtensions);
            else if (threshold >= node.beta && !node.principal)
                return threshold;  // Two moves beat beta: one of them will hold.
            else if (node.memo.score >= node.beta || node.expect_cut)
                extension = -kRivalledReduction;
        }

        play(frame, move);
        // A check that leaves a single reply costs almost nothing to follow.
        if (extension == 0 && frame[1].position.in_check() &&
            frame->ply < kExtensionReach * root_depth_)
            extension = count_legal_moves(frame[1].position) == 1;
        frame[1].double_extensions += extension > 1;
        const int score = search_move(node, move, node.depth - 1 + extension, record);
        if (stopped_) return kDraw;

        node.best_score = std::max(node.best_score, score);
        if (score > node.alpha) {
            node.alpha = score;
            node.best_move = move;
            if (node.principal) extend_variation(frame->ply, move);
            if (score >= node.beta) {
                reward_best_move(node, tried);
                break;
            }
        }
        tried.push_back(move);
    }

    if (frame->excluded) return node.move_count ? node.best_score : node.alpha;
    if (node.move_count == 0) return position.in_check() ? mated_in(frame->ply) : kDraw;
    conclude(node);
    return node.best_score;
}

// Whether a move is too unpromising to be searched at all.
bool Worker::prune_move(const Node& node, Move move, int history, MovePicker& picker) const {
    const Position& position = node.frame->position;
    if (is_loss(node.best_score) || !position.officers(position.side_to_move())) return false;
    if (const bool checks = position.gives_direct_check(move); checks || is_noisy(position, move)) {
        const bool is_tempting = node.principal || lands_near_king(position, move);
        const int margin = (checks ? kCheckExchangeMargin : kNoisyExchangeMargin)[is_tempting];
        return !exchange_at_least(position, move, -margin * node.depth);
    }

    if (node.move_count >= (kLateMoveBase + node.depth * node.depth) / (2 - node.improving))
        picker.skip_quiet_moves();

    const int lost =
        base_reduction(true, node.depth, node.move_count) - history / kHistoryPerFraction;
    const int depth = std::max(node.depth - 1 - lost / kPlyFraction, 0);
    if (!position.in_check()) {
        if (depth <= kFutilityDepth &&
            node.frame->evaluation + kFutilityBase + kFutilityMargin * depth <= node.alpha)
            return true;
        if (node.depth <= kHistoryPruningDepth && history < -kHistoryPruningMargin * node.depth)
            return true;
    }
    return !exchange_at_least(position, move, -kQuietExchangeMargin * depth * depth);
}

bool Worker::may_be_singular(const Node& node, Move move) const {
    const Memo& memo = node.memo;
    return move == memo.move && node.depth >= kSingularDepth && (memo.bound & LowerBound) &&
           memo.depth >= node.depth - kSingularTableSlack && !is_mate(memo.score) &&
           node.frame->ply < kExtensionReach * root_depth_;
}

// A half-depth search of the node's other moves, against a threshold.
int Worker::search_without(const Node& node, Move move, int threshold) {
    node.frame->excluded = move;
    const int score =
        search(node.frame, threshold - 1, threshold, (node.depth - 1) / 2, node.expect_cut);
    node.frame->excluded = Move{};
    return score;
}

// The score of the move just played. A late move must first prove itself at a reduced depth and
// with a null window; only one that beats alpha earns the full depth, and then the full window.
int Worker::search_move(const Node& node, Move move, int depth, int history) {
    Frame* const next = node.frame + 1;
    const auto scout = [&](int scout_depth, bool expect_cut) {
        return -search(next, -node.alpha - 1, -node.alpha, scout_depth, expect_cut);
    };

    if (node.depth >= kReductionDepth && node.move_count > 1 + node.principal) {
        const int reduced = std::clamp(depth - reduction(node, move, history), 1, depth);
        int score = scout(reduced, true);
        if (score > node.alpha && reduced < depth) {
            if (node.frame->ply > 0)
                depth += (score > node.best_score + kDeeperMargin + kDeeperMarginPerPly * depth) -
                         (score < node.best_score + kShallowerMargin);
            if (reduced < depth) score = scout(depth, !node.expect_cut);
        }
        if (!node.principal || score <= node.alpha) return score;
    } else if (!node.principal || node.move_count > 1) {
        const int score = scout(depth, !node.expect_cut);
        if (!node.principal || score <= node.alpha) return score;
    }
    return -search(next, -node.beta, -node.alpha, depth, false);
}

// In plies, for the move just played.
int Worker::reduction(const Node& node, Move move, int history) const {
    const Frame* const frame = node.frame;
    // A sacrifice at the root looks worst just before it works, and is cheap to refute if it fails.
    if (frame->ply == 0 && !exchange_at_least(frame->position, move, 0)) return 0;

    const bool noisy_table_move = node.memo.move && is_noisy(frame->position, node.memo.move);
    int amount = base_reduction(frame->move_is_quiet, node.depth, node.move_count);
    amount += kReduceOffPrincipal * !node.memo.was_principal;
    amount += kReduceCutNode * node.expect_cut;
    amount += kReduceNotImproving * !node.improving;
    amount += kReduceNoisyTableMove * (noisy_table_move && frame->move_is_quiet);
    amount += kReduceManyCutoffs * (frame[1].cutoffs > kManyCutoffs);
    if (frame->evaluation != kNoScore)
        amount += std::clamp((node.alpha - frame->evaluation) * kReducePerCentipawnBehind,
                             -kReduceFarBehind / 2, kReduceFarBehind);
    amount -= kSpareCheck * frame[1].position.in_check();
    amount -= kSpareKingAttack * joins_king_attack(frame[1].position, move);
    amount -= kSpareKiller * (move == frame->killer);
    amount -= history / kHistoryPerFraction;
    return amount / kPlyFraction;
}

// The move that cut off gains in the history tables, and those tried before it lose.
void Worker::reward_best_move(const Node& node, const MoveList& tried) {
    Frame* const frame = node.frame;
    const NodeHistory history = history_at(frame);
    const int bonus = history_bonus(node.depth);
    const bool quiet = !is_noisy(frame->position, node.best_move);
    ++frame->cutoffs;

    if (quiet) {
        frame->killer = node.best_move;
        history.reward_quiet(node.best_move, bonus);
    } else {
        history.noisy(node.best_move).nudge(bonus);
    }
    for (Move move : tried) {
        if (is_noisy(frame->position, move))
            history.noisy(move).nudge(-bonus);
        else if (quiet)
            history.reward_quiet(move, -bonus);
    }
}

// Keeps what a finished node has shown.
void Worker::conclude(const Node& node) {
    const Frame* const frame = node.frame;
    const Position& position = frame->position;
    const Bound bound = node.best_score >= node.beta ? LowerBound
                        : node.best_move             ? ExactBound
                                                     : UpperBound;
    const Memo memo{node.best_move, node.best_score, node.raw_evaluation,
                    node.depth,     bound,           node.memo.was_principal};
    shared_.table.store(position.key(), frame->ply, memo);

    // We found no answer where one was expected: the opponent's quiet move was a good one.
    if (bound == UpperBound && (node.expect_cut || node.principal) && frame[-1].move_is_quiet)
        history_at(frame - 1).reward_quiet(frame[-1].move, history_bonus(node.depth) / 2);

    // The evaluation is not to blame for missing a capture.
    const bool by_capture = node.best_move && is_noisy(position, node.best_move);
    if (!position.in_check() && !by_capture && memo.settles(frame->evaluation))
        history_at(frame).learn_error(node.best_score - frame->evaluation, node.depth);
}

}  // namespace tabiya
