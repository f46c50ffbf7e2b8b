"""The simulated Launcher, which is wired to the mock pins. It knows nothing of the game."""
