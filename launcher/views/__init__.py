"""The table's data as the API's JSON, with its messages in the reader's language."""
