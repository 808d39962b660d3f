"""What earmap is timed against. These run in a process of their own; see serve.py."""
