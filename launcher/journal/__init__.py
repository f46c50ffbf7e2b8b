"""The journal: every game after every move, and the machine's state, kept across restarts.

`journal.Journal` is what the table uses. Below it, `disk` handles a failing disk, `store` is the
SQLite file, and `ram_log` holds saves until they are written.
"""
