"""One explorer a file: its mathematics and its drawing, under the name of the file."""
