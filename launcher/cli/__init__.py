"""The `launcher` command.

`main` sends a table command straight to the daemon. Everything else goes through `group`, which
imports a module of `tools` only when one of its commands is used.
"""
