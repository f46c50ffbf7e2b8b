"""One grammar for the shell, the console, scripts and the API."""
