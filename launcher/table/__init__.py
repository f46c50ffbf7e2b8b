"""The table: it runs each command, and joins the rules, the journal and the machine."""
