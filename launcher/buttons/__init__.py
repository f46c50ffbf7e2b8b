"""The real buttons: a plain press, the answers to a question, and the spoken menu."""
