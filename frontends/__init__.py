"""The ways in which people and programs meet Tabiya. There is no chess judgement here."""
