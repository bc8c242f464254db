"""What the transforms ask of an op. The models that answer are in the dialects."""
