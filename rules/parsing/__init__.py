"""Parsing what people type: the names of players, cards and colours, and whole moves."""
