"""The code that every client uses to reach a daemon, through its public API."""
