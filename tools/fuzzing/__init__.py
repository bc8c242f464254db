"""The parts of `fuzz_programs.py`, and those that it shares with `fuzz_text.py`."""
