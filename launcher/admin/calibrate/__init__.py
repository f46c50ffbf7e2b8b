"""Finding a build's seats and feed rate with its owner, and writing them down."""
