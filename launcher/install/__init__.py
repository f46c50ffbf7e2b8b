"""The installer. It imports only the standard library, so that it can run from a checkout."""
