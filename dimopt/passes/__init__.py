"""The passes, one thin file each, and what parses and runs a pipeline of them."""
