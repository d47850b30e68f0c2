// One thread's search. It is written in three parts: the iterations at the root (root.cpp), the
// full-width search (search.cpp), and the forcing search beyond the horizon (forcing.cpp).
#pragma once

#include <array>
#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <optional>

#include "engine/native/eval/evaluate.h"
#include "engine/native/search/job.h"
#include "engine/native/search/picker.h"
#include "engine/native/search/table.h"

namespace tabiya {

// All that the threads of one search have in common.
struct Shared {
    using Clock = std::chrono::steady_clock;

    explicit Shared(std::size_t hash_megabytes) : table(hash_megabytes) {}

    void begin(Job next) {
        job = std::move(next);
        table.start_search();
        stop = false;
        has_bonuses = !job.bonuses.empty();
        nodes = 0;
        started = Clock::now();
    }

    double seconds() const { return std::chrono::duration<double>(Clock::now() - started).count(); }

    Table table;
    Job job;
    Clock::time_point started;
    // Written during the search, and so kept off the cache lines that every node reads.
    alignas(64) std::atomic<bool> stop{false};
    std::atomic<std::uint64_t> nodes{0};
    std::atomic<bool> has_bonuses{false};  // Until it is set, no worker reads `job.bonuses`.
};

class Worker {
  public:
    using Listener = std::function<void(const Report&)>;

    // The leader decides when the search is over. The others only fill the table for it.
    Worker(Shared& shared, bool leads) : shared_(shared), leads_(leads) {}

    // Searches the shared job until a limit is reached, telling `listener` of each iteration.
    Report run(const Listener& listener);

    void forget() { history_ = std::make_unique<History>(); }

  private:
    struct RootMove {
        Line line;           // Its latest line and score.
        int rank_score = 0;  // In this pass; `-kInfinity` unless it raised alpha.
        std::uint64_t nodes = 0;
        int bonus = 0;

        int merit() const { return shifted(line.score, bonus); }
    };

    // The state of one call of `search`, handed from step to step.
    struct Node {
        Frame* frame;
        int alpha, beta, depth;
        bool principal;   // The window is open: this node may be on the principal variation.
        bool expect_cut;  // A null-window node that should fail high.
        Memo memo{};
        int raw_evaluation = kNoScore;
        int estimate = kNoScore;  // The evaluation, or the table's score where that says more.
        bool improving = false;   // Better than at our previous move.
        int best_score = -kInfinity;
        Move best_move{};
        int move_count = 0;
    };

    // A principal variation from one ply.
    struct Variation {
        std::array<Move, kMaxPly + 1> moves;
        int length = 0;
    };

    // root.cpp
    void prepare();
    void take_bonuses();
    void search_line(int index, int depth);
    int search_root(int first, int alpha, int beta, int depth);
    void record_line(RootMove& root_move, int score, bool exact, bool favourite);
    bool is_finished(int depth, int stable_iterations) const;
    Report report(int depth) const;
    void poll();

    // search.cpp
    int search(Frame* frame, int alpha, int beta, int depth, bool expect_cut);
    void assess(Node& node);
    std::optional<int> prune_node(Node& node);
    std::optional<int> try_null_move(Node& node);
    std::optional<int> try_probcut(Node& node);
    int search_moves(Node& node);
    bool prune_move(const Node& node, Move move, int history, MovePicker& picker) const;
    bool may_be_singular(const Node& node, Move move) const;
    int search_without(const Node& node, Move move, int threshold);
    int search_move(const Node& node, Move move, int depth, int history);
    int reduction(const Node& node, Move move, int history) const;
    void reward_best_move(const Node& node, const MoveList& tried);
    void conclude(const Node& node);

    // forcing.cpp
    int search_forcing(Frame* frame, int alpha, int beta, bool with_checks);

    // node.h
    inline std::optional<int> enter(Frame* frame, int& alpha, int& beta);
    inline bool is_draw(const Frame* frame) const;
    inline Memo recall(const Frame* frame) const;
    inline int corrected(const Frame* frame, int raw_evaluation) const;
    inline void play(Frame* frame, Move move);
    inline void extend_variation(int ply, Move move);

    NodeHistory history_at(const Frame* frame) const { return {*history_, frame}; }
    Frame* root() { return &frames_[NodeHistory::kLookBack]; }

    Shared& shared_;
    const bool leads_;
    Evaluator evaluator_;
    std::unique_ptr<History> history_ = std::make_unique<History>();
    std::array<Frame, NodeHistory::kLookBack + kMaxPly + 2> frames_;
    std::array<Variation, kMaxPly + 1> variations_;
    std::vector<Key> keys_;  // The game's earlier positions, then the line being searched.
    int root_index_ = 0;     // Of the root in `keys_`.
    std::vector<RootMove> root_moves_;

    std::uint64_t nodes_ = 0;
    std::uint64_t nodes_shared_ = 0;
    std::uint64_t next_poll_ = 0;
    int root_depth_ = 0;
    int bonus_depth_ = 0;  // The first iteration that had the bonuses, or 0.
    int selective_depth_ = 0;
    int no_null_before_ply_ = 0;
    bool stopped_ = false;  // Once set, every score on the way back up is meaningless.
};

}  // namespace tabiya
