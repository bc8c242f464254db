"""The programs and the stopwatch of `bench.py`."""
