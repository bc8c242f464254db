"""IREE's hardware abstraction layer: executables, their bindings, and the ABI wrappers."""
