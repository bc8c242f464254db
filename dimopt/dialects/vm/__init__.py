"""The integer globals of IREE's virtual machine."""
