"""The simulated Launcher, on the far side of the mock pins. It knows nothing of the game."""
