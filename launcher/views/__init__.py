"""The edge: the table's data as the API's JSON, worded for one reader."""
