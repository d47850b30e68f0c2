// The book in which the evaluation keeps its accounts.
//
// There is one evaluation. For the search it only adds up; compiled with `recording`, the same
// code also writes down each entry, from which come the explanation and the tuner's equations.
#pragma once

#include <vector>

#include "engine/native/bitboard.h"
#include "engine/native/eval/features.h"
#include "engine/native/eval/pair.h"

namespace tabiya {

enum class Account : std::uint8_t {
    Points,    // Counted as they are.
    Pressure,  // On the enemy king. It becomes points as its square: attackers multiply.
    Prospects  // Of winning an ending. They scale the endgame value of the side that is ahead.
};

struct Entry {
    Account account;
    Color color;
    Feature feature;
    Square square;       // `NoSquare` if the feature belongs to the whole board.
    const Pair* weight;  // Within `kWeights`; null if the value is computed.
    int count;
    Pair value;
};

template <bool recording>
class Ledger {
  public:
    explicit Ledger(std::vector<Entry>* entries = nullptr) : entries_(entries) {}

    void add(Color color, Feature feature, Square square, const Pair& weight, int count = 1) {
        points[color] += weight * count;
        record({Account::Points, color, feature, square, &weight, count, weight * count});
    }

    void add_each(Color color, Feature feature, Bitboard squares, const Pair& weight) {
        if constexpr (recording)
            for (Square square : Squares(squares)) add(color, feature, square, weight);
        else
            points[color] += weight * popcount(squares);
    }

    void add_computed(Color color, Feature feature, Square square, Pair value) {
        points[color] += value;
        record({Account::Points, color, feature, square, nullptr, 1, value});
    }

    void add_pressure(Color attacker, const Pair& weight, int count = 1) {
        pressure[attacker] += weight * count;
        record({Account::Pressure, attacker, {}, NoSquare, &weight, count, weight * count});
    }

    void add_prospects(Color color, const Pair& weight, int count = 1) {
        prospects[color] += weight * count;
        record({Account::Prospects, color, {}, NoSquare, &weight, count, weight * count});
    }

    Pair points[2];
    Pair pressure[2];
    Pair prospects[2];

  private:
    void record([[maybe_unused]] const Entry& entry) {
        if constexpr (recording)
            if (entry.count) entries_->push_back(entry);
    }

    std::vector<Entry>* entries_;
};

}  // namespace tabiya
