import pytest

from tabiya.casebase.importing.speeds import speed_of
from tabiya.casebase.pgn.read import read_pgn_text


@pytest.mark.parametrize(
    ("event", "control", "clock", "speed"),
    [
        ("Round 3", "90+30", "1:29:15", "classical"),
        ("Round 3", "90+30", "0:01:30", "rapid"),
        ("Round 3", "40/90+30:30+30", "1:30:57", "classical"),
        ("Round 3", "3+2", "0:03:00", "blitz"),
        ("World Rapid", "15+10", "", "rapid"),
        ("Grand Rapids Open", "40/7200", "", "classical"),
        ("Grand Rapids Open", "", "", None),
        ("Rapid and Blitz", "180+2", "", "blitz"),
        ("Blitz festival", "?", "1:30:00", "classical"),
        ("Blitz festival", "-", "", "blitz"),
        ("Casual Classical game", "1800+0", "0:30:00", "classical"),
        ("Rated Rapid tournament https://lichess.org/tournament/x", "480+0", "", "rapid"),
        ("Rated UltraBullet game", "15+0", "", "bullet"),
        ("Open", "1:30:00", "", "classical"),
        ("Open", "0:15:00+10", "", "rapid"),
        ("Open", "5:00", "", "blitz"),
        ("Open", "40/7200:3600", "", "classical"),
        ("Open", "5400+30:1800+30", "", "classical"),
        ("Open", "G/30;d5", "", "rapid"),
        ("Open", "1h30", "", "classical"),
        ("Open", "90'+30''", "", "classical"),
        ("Open", "90 minutes + 30 seconds", "", "classical"),
        ("Open", "10+0.1", "", "bullet"),
        ("Open", "*180", "", "blitz"),
        ("Open", "3 days per move", "", "correspondence"),
    ],
)
def test_the_sites_word_outranks_the_clock_and_that_the_events_name(event, control, clock, speed):
    note = f"{{[%clk {clock}]}}" if clock else ""
    (game,) = read_pgn_text(f'[Event "{event}"]\n[TimeControl "{control}"]\n1. e4 {note} *', "")
    assert speed_of(game) == speed
