"""What the daemon's clients share. Each is a process of its own, and uses only the public API."""
