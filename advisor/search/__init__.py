"""The searches of one answer: their budget, and the guard on the candidates."""
