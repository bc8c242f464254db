"""IREE's utilities: functions, globals, assumptions and barriers."""
