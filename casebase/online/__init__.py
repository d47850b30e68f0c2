"""Games from Lichess, Chess.com and the web. Only `client.py` touches the network."""
