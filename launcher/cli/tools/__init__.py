"""The commands that exist only in the shell, grouped by topic. The API serves none of them."""
