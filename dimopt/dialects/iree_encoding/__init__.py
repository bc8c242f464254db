"""Encodings, which say how IREE will lay a tensor out in memory."""
