"""Running one module for the checker, and recording all that a caller could see of it."""
