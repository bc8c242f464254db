"""Integer and floating-point arithmetic."""
