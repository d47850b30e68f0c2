// Writes the `Choice`s that masters made in real games. Include it after the engine's sources.
#pragma once

#include <cstdio>
#include <random>

#include "tools/engine/choice.h"
#include "tools/engine/game.h"

namespace tabiya {

// No choice is learned where a side leads by this much, nor against a move that the point count
// puts this far from the master's. Tactics decide there, which are the search's business.
constexpr int kLopsided = 500;
constexpr int kRivalry = 150;
constexpr int kLongestCaptures = 4;

class ChoiceFinder {
  public:
    void write_choices_of(const Game& game) {
        std::vector<Choice> choices;
        for (std::size_t ply = kFirstLabelledPly; ply < game.moves.size(); ++ply)
            if (const Choice choice = choice_of(game.positions[ply], game.moves[ply]);
                choice.options[1].exists())
                choices.push_back(choice);
        if (!choices.empty()) choices.back().start.plies_to_next = 0;
        std::fwrite(choices.data(), sizeof(Choice), choices.size(), stdout);
    }

  private:
    struct Ending {
        Position position;
        int score;  // For the side that was to move when the captures began.
    };

    // The rivals are the captures, and then quiet moves by lot. None loses material at once.
    Choice choice_of(const Position& position, Move played) {
        Choice choice{Sample::of(position), {}};
        choice.start.plies_to_next = 1;
        if (position.in_check()) return choice;

        MoveList moves;
        moves.push_back(played);
        add_noisy_moves(position, moves);
        const int first_quiet = moves.size();
        add_quiet_moves(position, moves);
        std::shuffle(&moves[first_quiet], &moves[moves.size()], std::minstd_rand(position.key()));

        for (int index = 0, found = 0, masters_score = 0;
             index < moves.size() && found < Choice::kOptions && (found || !index); ++index) {
            const Move move = moves[index];
            if ((index && move == played) || !exchange_at_least(position, move, 0)) continue;
            const Position next = position.after(move);
            if (next.in_check()) continue;
            const auto [end, score] =
                index ? settle(next, masters_score - kRivalry, masters_score + kRivalry)
                      : settle(next, -kLopsided, kLopsided);
            if (!index) masters_score = score;
            if (std::abs(score - masters_score) >= kRivalry || std::abs(score) >= kLopsided ||
                end.in_check() || known_ending(end))
                continue;
            const int count = end.side_to_move() == next.side_to_move() ? score : -score;
            if (const std::optional<Option> option = Option::of(position, move, end, count))
                choice.options[found++] = *option;
        }
        return choice;
    }

    // Plays out the captures that pay.
    Ending settle(const Position& position, int alpha, int beta, int plies = kLongestCaptures) {
        Ending best{position, evaluator_->evaluate(position)};
        if (best.score >= beta || plies == 0) return best;
        MoveList captures;
        add_noisy_moves(position, captures);
        for (Move move : captures) {
            if (best.score >= beta || !exchange_at_least(position, move, 1)) continue;
            const Ending reply =
                settle(position.after(move), -beta, -std::max(alpha, best.score), plies - 1);
            if (-reply.score > best.score) best = {reply.position, -reply.score};
        }
        return best;
    }

    std::unique_ptr<Evaluator> evaluator_ = std::make_unique<Evaluator>();
};

}  // namespace tabiya
