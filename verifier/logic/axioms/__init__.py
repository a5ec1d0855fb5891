"""What first-order logic cannot say by itself, as symbols with axioms. Each module states when its axioms are sound."""
