"""From IR to lower-level IR."""
