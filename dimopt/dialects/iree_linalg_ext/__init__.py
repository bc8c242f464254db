"""IREE's loop nests that linalg cannot say: attention, scatter, scan, sort and their kin."""
