"""A card, a house rule and a small game for Launcher. Each module is named in pyproject.toml."""
