"""Run untrusted cells in a confined fork of a warm process. Nothing here knows of marks."""
