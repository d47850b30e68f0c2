#include "casebase/native/mining.h"

#include <algorithm>
#include <cstdlib>

#include "casebase/native/replay.h"

namespace tabiya::casebase {
namespace {

using std::int32_t;
using std::int8_t;
using Needs = std::vector<int32_t>;

// The first members of `Need` in preconditions.py, which says what each means and checks it.
enum Need { PieceFor, PieceOn, PawnBehind, PawnOnOrBehind, NoPawnOn, NoPawnGuard, Castling };

int32_t precondition(Need need, Color side, Square square, PieceType piece = Pawn) {
    return square | (piece + 1) << 6 | side << 9 | need << 10;
}

// A cheap man holds a square more firmly than a dear one, which cannot afford to take there.
constexpr int kGrip[kPieceTypes] = {6, 3, 3, 2, 1, 1};

// Lazzeri's dynamic influence areas: where a side's grip is the firmer, lone squares apart.
void find_areas(const Position& position, Bitboard (&areas)[2]) {
    int grip[64] = {};
    for (Square from : Squares(position.occupied())) {
        const Color color = color_of(position.piece_on(from));
        const PieceType type = position.type_on(from);
        const Bitboard reach =
            type == Pawn ? pawn_attacks(color, from) : attacks(type, from, position.occupied());
        for (Square square : Squares(reach))
            grip[square] += color == White ? kGrip[type] : -kGrip[type];
    }
    for (Color color : {White, Black}) {
        Bitboard held = 0;
        for (Square square = A1; square <= H8; ++square) {
            if (color == White ? grip[square] > 0 : grip[square] < 0) held |= bit(square);
        }
        areas[color] = held & (beside(held) | held << 8 | held >> 8);
    }
}

// Follows each man from the case's position on. In here `White` is the side that moves first.
class Tracker {
  public:
    Tracker(const Snapshot& start, Mined& into)
        : pawns_{start.men[White][Pawn], start.men[Black][Pawn]}, into_(into) {
        for (Square square = A1; square <= H8; ++square) men_[square].origin = square;
    }

    void add(int ply, PieceType piece, Square from, Square to, PieceType captured, bool recapture) {
        const Color side = Color(ply % 2);
        Man man = std::move(men_[from]);
        if (piece != Pawn) {
            man.needs = piece_needs(side, piece, man.origin, from, to);
        } else if (file_of(man.origin) == file_of(from)) {
            man.needs = pawn_needs(side, man.origin, from, to);
        }
        if (captured != NoPieceType) add_victim(man.needs, ~side, captured, to);

        const auto number = int32_t(into_.actions.size());
        into_.actions.push_back({int32_t(into_.fens.size()) - 1, man.last_action, int8_t(side),
                                 int8_t(piece + 1), int8_t(man.origin), int8_t(from), int8_t(to),
                                 int8_t(captured == NoPieceType ? 0 : captured + 1), recapture,
                                 int8_t(ply / 2)});
        for (int32_t need : man.needs) into_.requirements.push_back({number, need});
        man.last_action = number;
        men_[from] = {from, -1, {}};
        men_[to] = std::move(man);
    }

  private:
    struct Man {
        Square origin = NoSquare;
        int32_t last_action = -1;
        Needs needs;  // of its coming to where it is
    };

    Needs pawn_needs(Color side, Square origin, Square from, Square to) const {
        const bool takes = file_of(from) != file_of(to);
        const Square goal = takes ? from : to;
        if ((pawns_[White] | pawns_[Black]) & between(origin, goal)) {
            // It had to wait for a pawn to give way, which only the same pawn can copy.
            return {precondition(PieceOn, side, origin)};
        }
        Needs needs = {precondition(takes ? PawnOnOrBehind : PawnBehind, side, goal)};
        if (!contains(pawns_[~side], goal)) needs.push_back(precondition(NoPawnOn, ~side, goal));
        if (!contains(pawns_[side], goal) && !takes)
            needs.push_back(precondition(NoPawnOn, side, goal));
        return needs;
    }

    // Whatever was in the piece's favour there must be so here.
    Needs piece_needs(Color side, PieceType piece, Square origin, Square from, Square to) const {
        if (piece == King && std::abs(from - to) == 2)
            return {precondition(Castling, side, to, King)};
        Needs needs = {precondition(PieceFor, side, to, piece)};
        if (piece == King) needs.push_back(precondition(PieceOn, side, origin, King));
        if (!contains(pawns_[side], to)) needs.push_back(precondition(NoPawnOn, side, to));
        if (!(pawns_[~side] & pawn_attacks(side, to))) {
            needs.push_back(precondition(NoPawnGuard, ~side, to));
        }
        return needs;
    }

    // A victim that came there later brings the conditions of its coming.
    void add_victim(Needs& needs, Color owner, PieceType victim, Square square) const {
        if (men_[square].last_action >= 0) {
            for (int32_t need : men_[square].needs) {
                if (std::find(needs.begin(), needs.end(), need) == needs.end())
                    needs.push_back(need);
            }
        } else if (victim != Pawn || contains(pawns_[owner], square)) {
            needs.push_back(precondition(PieceOn, owner, square, victim));
        }
    }

    Bitboard pawns_[2];
    Man men_[64];
    Mined& into_;
};

}  // namespace

Snapshot snapshot_of(const Position& position) {
    const Color mover = position.side_to_move();
    const auto seen = [&](Bitboard set) { return mover == White ? set : flip_ranks(set); };
    Bitboard areas[2];
    find_areas(position, areas);

    Snapshot snapshot{};
    snapshot.features = features_of(position);
    for (int side = 0; side < 2; ++side) {
        const Color color = Color(mover ^ side);
        snapshot.areas[side] = seen(areas[color]);
        for (int type = Pawn; type <= King; ++type) {
            snapshot.men[side][type] = seen(position.pieces(color, PieceType(type)));
        }
        for (Square pawn : Squares(position.pieces(color, Pawn))) {
            snapshot.pawns[side][file_of(pawn)] |=
                std::uint8_t(1 << (relative_rank(color, pawn) - 1));
        }
    }
    return snapshot;
}

void mine_case(std::string_view start_fen, std::string_view moves, int ply, int plies,
               Mined& into) {
    Replay replay(start_fen, moves);
    Square last_capture = NoSquare;
    const auto step = [&](Move move) {
        last_capture = replay.position().is_capture(move) ? move.to() : NoSquare;
        replay.step();
    };
    while (replay.ply() < ply && !replay.over()) step(replay.next());
    const Color mover = replay.position().side_to_move();
    into.fens.push_back(replay.position().fen());
    into.snapshots.push_back(snapshot_of(replay.position()));

    Tracker tracker(into.snapshots.back(), into);
    for (int made = 0; made < plies && !replay.over(); ++made) {
        const Move move = replay.next();
        tracker.add(made, replay.position().type_on(move.from()),
                    relative_square(mover, move.from()), relative_square(mover, move.to()),
                    replay.position().captured_by(move), move.to() == last_capture);
        step(move);
    }
}

}  // namespace tabiya::casebase
