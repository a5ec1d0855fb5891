"""A model's encoding, in the formats of other tools."""
