"""Questions to do by hand, with fresh numbers. Only `widget` knows about the screen."""
