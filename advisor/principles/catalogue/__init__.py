"""The principles themselves. In a sign's test, `m` is the move and `m.scene` the position."""
