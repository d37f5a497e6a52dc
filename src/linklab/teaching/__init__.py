"""The rest of an instructor's week: rosters, downloads, exports and the class report."""
