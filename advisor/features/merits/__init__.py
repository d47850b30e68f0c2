"""What a move changes for the better that can be seen on the board. Start at of_move.py."""
