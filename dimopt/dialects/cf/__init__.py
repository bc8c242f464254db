"""Branches between blocks, and assertions."""
