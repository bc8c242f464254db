"""Deciding whether two runs agree, and finding the op at fault if they do not."""
