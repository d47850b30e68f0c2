"""What one request may cost."""

#: Of JSON, and of a file as it is sent.
MAX_REQUEST_BYTES, MAX_FILE_BYTES = 2_000_000, 4_000_000

#: In characters, of a file once it is unpacked.
MAX_TEXT = 4_000_000
MAX_GAMES = 5_000

#: Of one account. Lichess sends twenty a second.
MAX_FETCHED_GAMES = 500

MAX_SECONDS = 10

#: Questions of one kind that may be in hand or waiting.
MAX_QUESTIONS = 6
