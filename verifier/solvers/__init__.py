"""Decision procedures for terms."""
