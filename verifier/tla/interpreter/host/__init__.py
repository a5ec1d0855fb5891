"""What TLA+ cannot say by itself: files, the environment, chance, registers and facts about the search."""
