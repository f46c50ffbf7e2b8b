"""The owner's tools: `doctor`, `calibrate`, `backup` and `restore`."""
