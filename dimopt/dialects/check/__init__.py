"""The expectations that IREE's end-to-end tests state."""
