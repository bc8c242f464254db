"""The dialects. Each has `ops.py`, and a file of models for each interface that it promises."""
