// One generator finds sets of legal destinations, and a "sink" decides what becomes of them: they
// are listed, or sifted for checks, or only counted.
#include "engine/native/movegen.h"

namespace tabiya {
namespace {

enum Wanted { Noisy = 1, Quiet = 2, All = Noisy | Quiet };

struct Lister {
    MoveList& moves;

    void piece(Square from, Bitboard targets) {
        for (Square to : Squares(targets)) moves.push_back(Move(from, to));
    }
    void pawns(int step, Bitboard targets) {
        for (Square to : Squares(targets)) moves.push_back(Move(to - step, to));
    }
    void special(Move move) { moves.push_back(move); }
};

struct Counter {
    int total = 0;

    void piece(Square, Bitboard targets) { total += popcount(targets); }
    void pawns(int, Bitboard targets) { total += popcount(targets); }
    void special(Move) { ++total; }
};

class CheckLister {
  public:
    CheckLister(const Position& position, MoveList& moves)
        : position_(position),
          lister_{moves},
          king_(position.king(~position.side_to_move())),
          discoverers_(position.shields(~position.side_to_move())),
          checks_(position) {}

    void piece(Square from, Bitboard targets) {
        const Bitboard discovering = contains(discoverers_, from) ? ~line_through(king_, from) : 0;
        lister_.piece(from, targets & (checks_.of[position_.type_on(from)] | discovering));
    }
    void pawns(int step, Bitboard targets) {
        for (Square to : Squares(targets)) piece(to - step, bit(to));
    }
    void special(Move) {}

  private:
    const Position& position_;
    Lister lister_;
    Square king_;
    Bitboard discoverers_;
    CheckSquares checks_;
};

template <Wanted wanted, typename Sink>
void promotions(int step, Bitboard targets, bool capturing, Sink& sink) {
    for (Square to : Squares(targets)) {
        if (wanted & Noisy) sink.special(Move::promoting(to - step, to, Queen));
        if (wanted & (capturing ? Noisy : Quiet))
            for (PieceType type : {Knight, Rook, Bishop})
                sink.special(Move::promoting(to - step, to, type));
    }
}

// The moves of a set of pawns that end on an `allowed` square, en passant apart.
template <Color us, Wanted wanted, typename Sink>
void pawn_moves(const Position& position, Bitboard pawns, Bitboard allowed, Sink& sink) {
    constexpr int up = forward(us);
    constexpr Bitboard last_rank = relative_rank_mask(us, 7);
    const Bitboard empty = ~position.occupied(), ahead = advance(us, pawns);
    const Bitboard steps = ahead & empty;
    const Bitboard left = west(ahead) & position.pieces(~us) & allowed;
    const Bitboard right = east(ahead) & position.pieces(~us) & allowed;

    if (ahead & last_rank) {
        promotions<wanted>(up - 1, left & last_rank, true, sink);
        promotions<wanted>(up + 1, right & last_rank, true, sink);
        promotions<wanted>(up, steps & allowed & last_rank, false, sink);
    }
    if (wanted & Noisy) {
        sink.pawns(up - 1, left & ~last_rank);
        sink.pawns(up + 1, right & ~last_rank);
    }
    if (wanted & Quiet) {
        sink.pawns(up, steps & allowed & ~last_rank);
        sink.pawns(2 * up, advance(us, steps & relative_rank_mask(us, 2)) & empty & allowed);
    }
}

template <Color us, Wanted wanted, typename Sink>
void king_moves(const Position& position, Bitboard targets, Sink& sink) {
    const Square king = position.king(us);
    const Bitboard without_king = position.occupied() ^ bit(king);  // It hides nothing behind it.
    Bitboard safe = 0;
    for (Square to : Squares(king_attacks(king) & targets))
        if (!position.is_attacked(to, ~us, without_king)) safe |= bit(to);
    sink.piece(king, safe);

    if (!(wanted & Quiet) || position.in_check()) return;
    const auto castle = [&](int right, int side, Square rook) {
        if ((position.castling_rights() & right) && contains(safe, king + side) &&
            !(between(king, rook) & without_king) &&
            !position.is_attacked(king + 2 * side, ~us, without_king))
            sink.special(Move(king, king + 2 * side, Move::Castling));
    };
    castle(kingside(us), +1, relative_square(us, H1));
    castle(queenside(us), -1, relative_square(us, A1));
}

template <Color us, Wanted wanted, typename Sink>
void generate_for(const Position& position, Sink& sink) {
    const Square king = position.king(us);
    const Bitboard occupied = position.occupied(), checkers = position.checkers();
    const Bitboard destinations =
        (wanted & Noisy ? position.pieces(~us) : 0) | (wanted & Quiet ? ~occupied : 0);

    if (!several(checkers)) {
        // Against a check, a man must take the checker or step in its way.
        const Bitboard allowed = checkers ? checkers | between(king, lsb(checkers)) : ~Bitboard{0};
        const Bitboard targets = destinations & allowed, ours = position.pieces(us);
        const Bitboard pinned = position.pinned(us), pawns = position.pieces(us, Pawn);
        const auto targets_of = [&](Square from) {
            return contains(pinned, from) ? targets & line_through(king, from) : targets;
        };

        pawn_moves<us, wanted>(position, pawns & ~pinned, allowed, sink);
        for (Square from : Squares(pawns & pinned))
            pawn_moves<us, wanted>(position, bit(from), allowed & line_through(king, from), sink);
        if ((wanted & Noisy) && position.en_passant() != NoSquare)
            for (Square from : Squares(pawn_attacks(~us, position.en_passant()) & pawns))
                if (const Move move(from, position.en_passant(), Move::EnPassant);
                    position.is_legal(move))
                    sink.special(move);

        for (Square from : Squares(position.pieces(us, Knight) & ~pinned))
            sink.piece(from, knight_attacks(from) & targets);
        for (Square from : Squares(position.diagonal_sliders() & ours))
            sink.piece(from, bishop_attacks(from, occupied) & targets_of(from));
        for (Square from : Squares(position.straight_sliders() & ours))
            sink.piece(from, rook_attacks(from, occupied) & targets_of(from));
    }
    king_moves<us, wanted>(position, destinations, sink);
}

template <Wanted wanted, typename Sink>
void generate(const Position& position, Sink&& sink) {
    if (position.side_to_move() == White)
        generate_for<White, wanted>(position, sink);
    else
        generate_for<Black, wanted>(position, sink);
}

}  // namespace

void add_noisy_moves(const Position& position, MoveList& moves) {
    generate<Noisy>(position, Lister{moves});
}

void add_quiet_moves(const Position& position, MoveList& moves) {
    generate<Quiet>(position, Lister{moves});
}

void add_quiet_checks(const Position& position, MoveList& moves) {
    generate<Quiet>(position, CheckLister(position, moves));
}

MoveList legal_moves(const Position& position) {
    MoveList moves;
    generate<All>(position, Lister{moves});
    return moves;
}

int count_legal_moves(const Position& position) {
    Counter counter;
    generate<All>(position, counter);
    return counter.total;
}

std::uint64_t perft(const Position& position, int depth) {
    if (depth <= 1) return depth == 1 ? count_legal_moves(position) : 1;
    std::uint64_t total = 0;
    for (Move move : legal_moves(position)) total += perft(position.after(move), depth - 1);
    return total;
}

}  // namespace tabiya
