"""Where nbgrader calls in. `nbgrader_config.py` names each of these."""
