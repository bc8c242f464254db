"""Generating inputs that the first module accepts and that reach the code of both."""
