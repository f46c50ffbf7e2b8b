"""`python -m rules.wording` parses every catalogue and caches the results.

The installer runs it, because the service's user may not write to this folder.
"""

from rules.wording.catalogue import read_all

read_all()
