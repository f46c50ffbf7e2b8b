"""The voice: a client of the event stream that calls the game aloud.

    events -> Caller -> lines -> Announcer -> Phrases (synthesiser, owner's files) -> Speaker

Only `lines` and `caller`, which make no sound, may be imported by the daemon, for the TV view.
"""
