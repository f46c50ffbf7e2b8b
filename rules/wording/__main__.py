"""`python -m rules.wording` parses every catalogue, for users who may not write beside them."""

from rules.wording.catalogue import catalogue, languages

for language in languages():
    catalogue(language)
