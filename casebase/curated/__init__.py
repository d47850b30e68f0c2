"""What coaches write: curated cases, marks on games, and structures of their own.

Each is an `entries.Entry`. Its text form is the same in SQL, in an editor and in the exchange
file, and two versions of it are always joined by `merge`, so that neither is lost.
"""
