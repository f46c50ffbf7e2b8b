"""Turning what the camera sees into moves, and into questions where it cannot know."""
