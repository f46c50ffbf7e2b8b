"""Bots that play on a simulated Launcher as people would, for `launcher demo` and for tests."""
