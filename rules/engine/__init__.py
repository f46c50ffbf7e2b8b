"""The handlers and checks that games are built from. They change a `Draft`, given a rulebook."""
