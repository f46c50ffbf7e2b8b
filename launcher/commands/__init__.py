"""The commands and their parser, which the shell, the console, scripts and the API share."""
