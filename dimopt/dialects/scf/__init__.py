"""Structured control flow: loops and conditionals that hold their bodies as regions."""
