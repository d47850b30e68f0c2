"""The merits of a piece's new square."""

from collections.abc import Iterator

import chess

from tabiya.advisor.features.merits.merit import Merit, MoveMade
from tabiya.advisor.features.pins import alignments, is_pin, pins_by
from tabiya.advisor.features.squares import (
    backward_pawns,
    holes_for,
    is_bad_bishop,
    is_open,
    is_open_to,
    isolated_pawns,
    king_attackers,
    outposts_for,
    passed_pawns,
    pawn_cover,
    scope,
    weak_pawns,
    yet_to_develop,
)
from tabiya.common.english import listed, side
from tabiya.common.geometry import CENTRE_FILES, file_of, off_centre, rank_for, reach
from tabiya.common.notation import file_name, man_on, men_on, name_on, square_names

#: A piece is better placed if it has so many more squares.
MORE_SCOPE = {chess.KNIGHT: 2, chess.BISHOP: 2, chess.ROOK: 3, chess.QUEEN: 4}

_RIM = chess.BB_FILE_A | chess.BB_FILE_H


def piece_merits(m: MoveMade) -> Iterator[Merit]:
    is_minor = m.piece in (chess.KNIGHT, chess.BISHOP)
    yield from _post(m) if is_minor else _file(m)
    for finder in (
        _seventh_rank,
        _diagonal,
        _pins,
        _ambush,
        _pressure,
        _attack,
        _activity,
        _connection,
    ):
        yield from finder(m)


def _post(m: MoveMade) -> Iterator[Merit]:
    board, enemy = m.after, side(not m.colour).lower()
    if yet_to_develop(m.before, m.colour) >> m.source & 1:
        is_last = not yet_to_develop(board, m.colour)
        gain = (
            "It is the last minor piece at home." if is_last else "The pieces must come out first."
        )
        yield Merit("development", 41, m.here, f"develops the {m.name}", gain)
    front = m.forward(m.here)
    for name, pawns in (("passed", passed_pawns), ("isolated", isolated_pawns)):
        if front & pawns(board, not m.colour) and not front & (_RIM | pawn_cover(board, m.colour)):
            does = f"blockades the {name} {man_on(board, chess.lsb(front))}"
            yield Merit("blockade", 45, m.here | front, does)
            break
    if m.here & outposts_for(board, m.colour) & ~_RIM:
        does = f"puts the {m.name} on the outpost {m.square}, where no {enemy} pawn can attack it"
        gain = f"No {enemy} pawn can drive the {m.name} from that outpost."
        yield Merit("outpost", 48 if m.piece == chess.KNIGHT else 34, m.here, does, gain)
    elif m.piece == chess.KNIGHT and m.here & holes_for(board, m.colour) & ~_RIM:
        does = f"brings the knight to {m.square}, where no {enemy} pawn can attack it"
        gain = f"No {enemy} pawn can drive the knight from there."
        yield Merit("improves_piece", 40, m.here, does, gain)


def _file(m: MoveMade) -> Iterator[Merit]:
    board, file, name = m.after, file_of(m.target), file_name(m.target)
    if file >> m.source & 1:
        return
    along = m.attacks & file
    for colour, whose in ((m.colour, "its"), (not m.colour, "the")):
        for pawn in chess.scan_forward(along & passed_pawns(board, colour)):
            if m.piece == chess.ROOK and rank_for(colour, pawn) > rank_for(colour, m.target):
                does = f"puts the rook behind {whose} passed {man_on(board, pawn)}"
                yield Merit("passed_pawn", 41, m.here | 1 << pawn, does)
    if not is_open_to(board, m.colour, m.target):
        royal = file & m.theirs & (board.queens | board.kings) & m.ranks(6, 8)
        if (
            m.piece == chess.ROOK
            and royal
            and m.here & CENTRE_FILES
            and not m.theirs & board.pawns & file
        ):
            does = f"puts the rook opposite {men_on(board, royal)}"
            yield Merit("improves_piece", 28, m.here | royal, does)
        return
    kind = "open" if is_open(board, m.target) else "half-open"
    facing = reach(chess.ROOK, m.target, board.pawns) & file & board.pawns
    targets = facing & (along & ~pawn_cover(board, not m.colour) | weak_pawns(board, not m.colour))
    against = f", against {men_on(board, targets)}" if targets else ""
    if partner := along & m.ours & board.rooks:
        men = "the rooks" if m.piece == chess.ROOK else "queen and rook"
        does = f"doubles {men} on the {kind} {name}{against}"
        yield Merit("open_file", 43, m.here | partner | targets, does)
    elif m.piece == chess.ROOK and kind == "open" and (rival := file & m.theirs & board.rooks):
        gain = f"{side(not m.colour)}'s rook should not have the open {name} to itself."
        yield Merit("open_file", 40, m.here | rival, f"contests the open {name}", gain)
    elif m.piece == chess.ROOK:
        if queen := _queen_faced(m) & ~along:
            against = f", opposite the {man_on(board, chess.lsb(queen))}"
        does = f"puts the rook on the {kind} {name}{against}"
        gain = _use_of_file(m, facing)
        is_blunt = facing & (pawn_cover(board, not m.colour) | ~along) and not queen
        weight = 42 if kind == "open" else 31 if is_blunt else 37
        yield Merit("open_file", weight, m.here | targets, does, gain)
    elif kind == "open" and along.bit_count() >= 5 and board.rooks:
        yield Merit("open_file", 26, m.here, f"puts the queen on the open {name}")


def _queen_faced(m: MoveMade) -> chess.Bitboard:
    """On the file, behind no more than one man."""
    beyond = reach(chess.ROOK, m.target, m.after.occupied & ~m.attacks)
    return beyond & file_of(m.target) & m.theirs & m.after.queens


def _use_of_file(m: MoveMade, pawn: chess.Bitboard) -> str:
    """Given the pawn that a half-open file ends in."""
    board, file, name = m.after, file_of(m.target), file_name(m.target)
    if queen := _queen_faced(m):
        return f"There the rook faces {men_on(board, queen)}."
    if pawn & (pawn_cover(board, not m.colour) | ~m.attacks):
        return ""
    if pawn:
        weak = "weak " * bool(pawn & weak_pawns(board, not m.colour))
        return f"The rook's target is the {weak}{man_on(board, chess.lsb(pawn))}."
    if screen := m.attacks & file & m.ours & m.ranks(m.rank + 1, 8):
        return (
            f"The rook lines up behind the {name_on(board, chess.lsb(screen))} on the open {name}."
        )
    is_only = sum(is_open(board, square) for square in range(8)) == 1
    start = f"The {name} is {'the only open one' if is_only else 'open'}"
    for entry in chess.scan_forward(m.attacks & file & m.ranks(7, 7) & ~board.occupied):
        if not board.is_attacked_by(not m.colour, entry):
            return f"{start}, and leads to {chess.square_name(entry)}."
    return f"{start}, and no rook has it yet."


def _seventh_rank(m: MoveMade) -> Iterator[Merit]:
    board, rank = m.after, m.ranks(7, 7)
    if m.piece not in (chess.ROOK, chess.QUEEN) or m.rank != 7 or rank >> m.source & 1:
        return
    if rank & m.theirs or rank_for(m.colour, m.their_king) == 8:
        name = "seventh rank" if m.colour else "second rank"
        does = f"brings the {m.name} to the {name}"
        if partner := rank & m.ours & (board.rooks | board.queens) & m.attacks:
            does = f"doubles on the {name}"
        pawns = m.attacks & rank & m.theirs & board.pawns
        gain = f"From there it attacks {men_on(board, pawns)} from the side." if pawns else ""
        weight = 49 if m.piece == chess.ROOK or partner else 35
        yield Merit("seventh_rank", weight, m.here | m.attacks & rank & m.theirs, does, gain)


def _diagonal(m: MoveMade) -> Iterator[Merit]:
    board = m.after
    if m.piece not in (chess.BISHOP, chess.QUEEN):
        return
    if m.piece == chess.BISHOP and is_bad_bishop(m.before, m.source) and m.rank >= 4:
        yield Merit("improves_piece", 38, m.here, "brings the bad bishop outside its pawns")
    diagonals = {
        chess.ray(m.target, s) for s in chess.scan_forward(reach(chess.BISHOP, m.target, 0))
    }
    for line in sorted(diagonals, key=lambda each: -(each & m.attacks).bit_count()):
        seen = line & m.attacks
        if line >> m.source & 1 or not seen & m.ranks(5, 8) or line.bit_count() < 6:
            continue
        ends = sorted(map(chess.square_name, (chess.lsb(line), chess.msb(line))))
        name = "long diagonal" if line.bit_count() == 8 else f"{'-'.join(ends)} diagonal"
        partner = (
            line & m.attacks & m.ours & (board.bishops if m.piece == chess.QUEEN else board.queens)
        )
        if partner and line & chess.BB_KING_ATTACKS[m.their_king]:
            does = f"lines up queen and bishop on the {name}, toward the king"
            yield Merit("diagonal", 38, m.here | partner, does)
        elif m.piece == chess.BISHOP and (heavy := seen & m.theirs & (board.rooks | board.queens)):
            gain = f"From {m.square} it works on the {name}, bearing on {men_on(board, heavy)}."
            yield Merit("diagonal", 42, m.here, f"seizes the {name}", gain)
        elif (seen & ~m.ours).bit_count() >= (3 if m.piece == chess.BISHOP else 5):
            guarded = pawn_cover(board, not m.colour) | chess.BB_KING_ATTACKS[m.their_king]
            targets = seen & m.theirs & ~(board.pawns & guarded)
            aim = f", bearing on {men_on(board, targets)}" if targets else ""
            if seen & chess.BB_KING_ATTACKS[m.their_king] and board.queens & m.ours:
                near = listed(square_names(seen & chess.BB_KING_ATTACKS[m.their_king]))
                aim = ", toward the king" if line >> m.their_king & 1 else f", aiming at {near}"
            use = 35 if aim else 32 if line.bit_count() == 8 else 24
            yield Merit(
                "diagonal",
                use if m.piece == chess.BISHOP else 24,
                m.here | targets,
                f"puts the {m.name} on the {name}{aim}",
                f"From {m.square} it works on the {name}{aim}.",
            )
        return


def _pins(m: MoveMade) -> Iterator[Merit]:
    board = m.after
    is_offered = any(
        board.piece_type_at(each) == m.piece for each in chess.scan_forward(m.attacks & m.theirs)
    )
    for pin in () if is_offered else alignments(board, m.target):
        is_dear = (board.kings | board.queens | board.rooks) >> pin.behind & 1
        if board.pawns >> pin.front & 1 or not (is_dear and is_pin(board, pin)):
            continue
        man, behind = man_on(board, pin.front), name_on(board, pin.behind)
        squares = sum(1 << square for square in pin)
        if m.new_attacks >> pin.front & 1:
            yield Merit("pin", 39, squares, f"pins the {man} to the {behind}")
        elif chess.ray(pin.front, pin.behind) >> m.source & 1:
            yield Merit("pin", 32, squares, f"keeps the {man} pinned to the {behind}")
    still = {pin.front for pin in pins_by(board, not m.colour)}
    for pin in pins_by(m.before, not m.colour):
        if pin.front not in (*still, m.source) and not m.before.pawns >> pin.front & 1:
            yield Merit("unpins", 38, 1 << pin.front, f"unpins the {man_on(board, pin.front)}")


def _ambush(m: MoveMade) -> Iterator[Merit]:
    """A piece that is in line with their king, behind one of its own."""
    board = m.after
    screen = chess.between(m.target, m.their_king) & board.occupied
    is_in_line = reach(m.piece, m.target, board.occupied & ~screen) >> m.their_king & 1
    is_masked = screen.bit_count() == 1 and screen & m.ours & ~board.pawns & ~board.kings
    if is_in_line and is_masked and not chess.ray(m.target, m.their_king) >> m.source & 1:
        does = f"sets up a discovered check, from behind {men_on(board, screen)}"
        yield Merit("king_attack", 46, m.here | screen, does)


def _pressure(m: MoveMade) -> Iterator[Merit]:
    board, enemy = m.after, not m.colour
    for pawn in chess.scan_forward(
        m.new_attacks & m.theirs & board.pawns & ~pawn_cover(board, enemy)
    ):
        squares, man = m.here | 1 << pawn, man_on(board, pawn)
        if isolated_pawns(board, enemy) >> pawn & 1:
            yield Merit("pressure", 37, squares, f"presses the isolated {man}")
        elif backward_pawns(board, enemy) >> pawn & 1 and is_open_to(board, m.colour, pawn):
            yield Merit("pressure", 37, squares, f"presses the backward {man}")
        elif len(board.attackers(m.colour, pawn)) > 1:
            yield Merit("pressure", 31, squares, f"adds to the pressure on the {man}")
        elif not board.is_attacked_by(enemy, pawn):
            yield Merit("pressure", 30, squares, f"attacks the undefended {man}")


def _attack(m: MoveMade) -> Iterator[Merit]:
    board = m.after
    now, before = king_attackers(board, m.colour), king_attackers(m.before, m.colour)
    is_near = chess.square_distance(m.target, m.their_king) <= 3
    # Two pieces are an attack only if one is the queen, and one is close.
    is_manned = now.bit_count() > 2 or (now.bit_count() == 2 and now & board.queens and is_near)
    is_glancing = (
        m.attacks & chess.BB_KING_ATTACKS[m.their_king]
    ).bit_count() == 1 and m.here & chess.BB_CENTER
    is_there = not board.has_castling_rights(not m.colour) and board.queens & m.ours
    if (
        now & m.here
        and now.bit_count() > before.bit_count()
        and is_manned
        and is_there
        and not is_glancing
    ):
        squares = m.attacks & chess.BB_KING_ATTACKS[m.their_king]
        aim = listed(square_names(squares))
        does = f"brings the {m.name} into the attack on the king, aiming at {aim}"
        yield Merit("king_attack", 30 + 4 * now.bit_count(), m.here | squares, does)


def _activity(m: MoveMade) -> Iterator[Merit]:
    old, new = scope(m.before, m.source), scope(m.after, m.target)
    is_central = m.here & CENTRE_FILES & m.ranks(4, 6) and off_centre(m.target) < off_centre(
        m.source
    )
    if m.piece == chess.KNIGHT and m.here & holes_for(m.after, m.colour) & ~_RIM:
        return  # That it has a post says more.
    if is_central and (m.piece == chess.KNIGHT or (m.piece == chess.QUEEN and new >= old)):
        weight = 34 if m.piece == chess.KNIGHT else 27
        yield _placement(m, weight, f"centralises the {m.name}")
    elif (
        m.piece == chess.KNIGHT
        and m.rank >= 5 > rank_for(m.colour, m.source)
        and m.here & CENTRE_FILES
    ):
        yield _placement(m, 33, "gives the knight an advanced post")
    elif m.piece == chess.KNIGHT and _RIM >> m.source & 1 and not _RIM & m.here:
        yield Merit("improves_piece", 30, m.here, "brings the knight back into play from the edge")
    elif (
        new - old >= MORE_SCOPE[m.piece] and not yet_to_develop(m.before, m.colour) >> m.source & 1
    ):
        yield Merit("improves_piece", 25, m.here, f"makes the {m.name} more active")
    elif m.piece == chess.KNIGHT and off_centre(m.target) < off_centre(m.source) and new >= old:
        yield Merit("improves_piece", 22, m.here, "brings the knight nearer to the centre")


def _connection(m: MoveMade) -> Iterator[Merit]:
    rooks = m.ours & m.after.rooks & m.ranks(1, 1)
    if rooks.bit_count() == 2 and not m.here & m.ranks(1, 1):
        between = chess.between(chess.lsb(rooks), chess.msb(rooks))
        if between & m.before.occupied == 1 << m.source:
            yield Merit("development", 28, rooks, "connects the rooks")


def _placement(m: MoveMade, weight: int, does: str) -> Merit:
    """A knight's comes with what it attacks: bishops and loose pawns, or else squares."""
    board, loose = m.after, ~pawn_cover(m.after, not m.colour)
    targets = board.pawns & loose
    if m.here & chess.BB_CENTER:  # From there it always sees a pawn that the king looks after.
        targets &= ~chess.BB_KING_ATTACKS[m.their_king]
    hit = m.attacks & m.theirs & (board.bishops | targets)
    beyond = m.attacks & m.ranks(m.rank + 1, 7) & CENTRE_FILES & loose & ~board.occupied
    view = listed(square_names(hit or beyond * (beyond.bit_count() > 1)))
    backers = board.attackers_mask(m.colour, m.target) & board.pawns
    pressure = f"bears on {men_on(board, hit)}" if hit else f"eyes {view}"
    if m.piece != chess.KNIGHT or not (view or backers):
        gain = "From there it can get to either wing." * (m.piece == chess.KNIGHT)
        return Merit("improves_piece", weight, m.here, does, gain)
    post = f"On {m.square}, supported by a pawn," if backers else f"From {m.square}"
    gain = (
        f"{post} the knight {pressure}." if view else "It is a strong post, which a pawn supports."
    )
    does += f", where it {pressure}" if view else ""
    return Merit("improves_piece", weight, m.here | hit, does, gain)
