"""The globals that importers use for weights and state."""
