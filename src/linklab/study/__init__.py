"""Help for someone studying alone: their copy of the course, their score, and drills."""
