"""From system to system, each with a way back."""
