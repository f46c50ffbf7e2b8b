"""The voice: a client of the event stream that speaks the game aloud.

    events -> Commentator -> lines -> Announcer -> SpeakerOutput (with a synthesiser) -> Speaker

The daemon imports `lines`, `script` and `commentator`, for the TV view. They must make no sound.
"""
