"""Loading, checking and guarding the cards and games of other people's packages."""
