// Iterative deepening over the root moves, and the decision to stop.
//
// The root is never written to the table: its score holds only for the moves that were asked
// about. Everything below it is true of the position, whichever root moves led there. For the
// same reason a root move's bonus stays at the root: it shifts that move's window, and no more.
#include "engine/native/search/node.h"

namespace tabiya {

using namespace parameters;

namespace {

constexpr std::uint64_t kNodesPerPoll = 512;

// The first iteration gives every line a score, so nothing cuts it short before this many nodes.
constexpr std::uint64_t kFirstIterationNodes = 20'000;

}  // namespace

Report Worker::run(const Listener& listener) {
    prepare();
    const int lines = std::min(shared_.job.lines, int(root_moves_.size()));
    int finished_depth = 0, stable_iterations = 0;

    for (root_depth_ = 1; root_depth_ <= shared_.job.limits.depth; ++root_depth_) {
        if (!bonus_depth_ && shared_.has_bonuses) take_bonuses();
        const Move favourite = root_moves_[0].line.moves[0];
        for (int index = 0; index < lines && !stopped_; ++index) search_line(index, root_depth_);
        std::stable_sort(root_moves_.begin(), root_moves_.begin() + lines,
                         [](const auto& a, const auto& b) { return a.merit() > b.merit(); });
        if (stopped_) break;

        finished_depth = root_depth_;
        next_poll_ = nodes_;
        if (!leads_) continue;
        stable_iterations = root_moves_[0].line.moves[0] == favourite ? stable_iterations + 1 : 0;
        if (listener) listener(report(finished_depth));
        if (is_finished(finished_depth, stable_iterations)) break;
    }
    poll();
    return report(finished_depth);
}

void Worker::prepare() {
    const Job& job = shared_.job;
    nodes_ = nodes_shared_ = next_poll_ = 0;
    bonus_depth_ = selective_depth_ = no_null_before_ply_ = 0;
    stopped_ = false;

    keys_ = job.earlier_keys;
    root_index_ = int(keys_.size());
    keys_.resize(keys_.size() + kMaxPly + 1, job.position.key());

    Frame blank;
    blank.evaluation = kNoScore;
    blank.sequel = &history_->sequels[NoPiece][0];
    frames_.fill(blank);
    for (Frame& frame : frames_) frame.ply = int(&frame - root());
    root()->position = job.position;
    root()->reversible_plies = root_index_;
    root()->attacked = job.position.attacked_by(~job.position.side_to_move());

    // Until they are searched, the moves stand in the picker's order and have the static score.
    const int evaluation = evaluator_.evaluate(job.position);
    MovePicker picker(root(), history_at(root()), recall(root()).move, MovePicker::Scope::All);
    root_moves_.clear();
    while (const Move move = picker.next())
        if (std::count(job.root_moves.begin(), job.root_moves.end(), move))
            root_moves_.push_back({{{move}, evaluation}});
}

// The moves that have a bonus go next after the best so far, where they are reduced least.
void Worker::take_bonuses() {
    bonus_depth_ = root_depth_;
    for (const Bonus& bonus : shared_.job.bonuses)
        for (RootMove& root_move : root_moves_)
            if (root_move.line.moves[0] == bonus.move) root_move.bonus = bonus.centipawns;
    const int lines = std::min(shared_.job.lines, int(root_moves_.size()));
    std::stable_sort(root_moves_.begin() + lines, root_moves_.end(),
                     [](const auto& a, const auto& b) { return a.bonus > b.bonus; });
}

// Brings the best of the moves from `index` on to `index`. The window starts narrow round the
// last score, and widens on the side where the search falls out of it.
void Worker::search_line(int index, int depth) {
    const int expected = root_moves_[index].merit();
    int window =
        depth >= kAspirationDepth && !is_mate(expected) ? kAspirationWindow : 2 * kInfinity;
    int alpha = std::max(expected - window, -kInfinity);
    int beta = std::min(expected + window, kInfinity);

    for (int reduction = 0;;) {
        const int score = search_root(index, alpha, beta, std::max(depth - reduction, 1));
        std::stable_sort(root_moves_.begin() + index, root_moves_.end(),
                         [](const auto& a, const auto& b) { return a.rank_score > b.rank_score; });
        if (stopped_ || (alpha < score && score < beta)) return;

        if (score <= alpha) {
            beta = (alpha + beta) / 2 + 1;
            alpha = std::max(score - window, -kInfinity);
            reduction = 0;
        } else {
            beta = std::min(score + window, kInfinity);
            // A move that keeps failing high is good enough to be confirmed more cheaply.
            reduction = is_mate(score) ? 0 : std::min(reduction + 1, kAspirationMaxReduction);
        }
        window = window * kAspirationGrowthPercent / 100;
    }
}

// The window and the result are merits: scores with their bonuses.
int Worker::search_root(int first, int alpha, int beta, int depth) {
    Node node{root(), alpha, beta, depth, true, false};
    node.memo.was_principal = true;
    assess(node);
    const NodeHistory history = history_at(root());
    for (RootMove& root_move : root_moves_) root_move.rank_score = -kInfinity;

    MoveList tried;
    for (auto it = root_moves_.begin() + first; it != root_moves_.end(); ++it) {
        const Move move = it->line.moves[0];
        const std::uint64_t nodes_before = nodes_;
        ++node.move_count;
        node.alpha = shifted(alpha, -it->bonus);
        node.beta = shifted(beta, -it->bonus);
        play(root(), move);
        const int record = root()->move_is_quiet ? history.quiet_score(move) : history.noisy(move);
        const int score = search_move(node, move, depth - 1, record);
        it->nodes += nodes_ - nodes_before;
        if (stopped_) break;

        const int merit = shifted(score, it->bonus);
        node.best_score = std::max(node.best_score, merit);
        if (merit > alpha) {
            it->rank_score = alpha = merit;
            node.best_move = move;
            record_line(*it, score, merit < beta, node.move_count == 1);
            if (merit >= beta) {
                reward_best_move(node, tried);
                break;
            }
        }
        tried.push_back(move);
    }
    return node.best_score;
}

// A move that failed high has no variation yet, and time may run out before it gets one. The
// favourite then keeps its last line and score; a newcomer takes what line the table has.
void Worker::record_line(RootMove& root_move, int score, bool exact, bool favourite) {
    std::vector<Move>& moves = root_move.line.moves;
    if (favourite && !exact) return;

    root_move.line.score = score;
    moves.resize(1);
    if (exact) {
        const Variation& rest = variations_[1];
        moves.insert(moves.end(), rest.moves.begin(), rest.moves.begin() + rest.length);
        return;
    }
    const int length = is_mate(score) ? kMate - std::abs(score) : root_depth_;
    for (Position position = root()->position.after(moves[0]); int(moves.size()) < length;) {
        const Move move = shared_.table.probe(position.key(), 0).move;
        if (!move || !position.allows(move)) break;
        moves.push_back(move);
        position.play(move);
    }
}

bool Worker::is_finished(int depth, int stable_iterations) const {
    const Limits& limits = shared_.job.limits;
    const RootMove& best = root_moves_[0];

    const auto is_proven = [&](const RootMove& root_move) {
        const int plies = kMate - std::abs(root_move.line.score);
        return is_mate(root_move.line.score) && depth >= 2 * plies + kMateConfirmationDepth;
    };
    const int lines = std::min(shared_.job.lines, int(root_moves_.size()));
    if (std::all_of(root_moves_.begin(), root_moves_.begin() + lines, is_proven)) return true;

    if (limits.planned_seconds == Limits::kForever) return false;
    if (root_moves_.size() == 1) return depth >= kAspirationDepth;

    // A move that has long been best, and whose rivals fall quickly, needs less time.
    const double doubt =
        kUnstableTime - kStableTimeStep * std::min(stable_iterations, kStableIterations);
    const double rivalry = kEffortTimeBase - kEffortTimeSlope * double(best.nodes) / double(nodes_);
    return shared_.seconds() >= limits.planned_seconds * doubt * rivalry;
}

Report Worker::report(int depth) const {
    Report result;
    for (const RootMove& root_move : root_moves_)
        if (int(result.lines.size()) < shared_.job.lines) result.lines.push_back(root_move.line);
    result.merit = root_moves_[0].merit();
    result.depth = depth;
    result.counts_bonuses = bonus_depth_ && depth >= bonus_depth_;
    result.selective_depth = selective_depth_;
    result.nodes = shared_.nodes + nodes_ - nodes_shared_;
    result.seconds = shared_.seconds();
    result.permille_full = shared_.table.permille_full();
    return result;
}

// Adds this thread's nodes to the common count, and looks whether a limit has been reached.
void Worker::poll() {
    const Limits& limits = shared_.job.limits;
    const std::uint64_t total = shared_.nodes += nodes_ - nodes_shared_;
    nodes_shared_ = nodes_;
    next_poll_ = nodes_ + kNodesPerPoll;
    if (leads_ && root_depth_ == 1 && nodes_ < kFirstIterationNodes) return;

    stopped_ = shared_.stop || total >= limits.nodes || shared_.seconds() >= limits.seconds;
    if (!stopped_) next_poll_ = nodes_ + std::min(kNodesPerPoll, limits.nodes - total);
}

}  // namespace tabiya
