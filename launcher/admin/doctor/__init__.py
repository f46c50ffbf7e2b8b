"""Finding what is wrong with a build, and saying how to mend it."""
