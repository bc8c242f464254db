"""What IREE's code generator adds to a dispatch: moves to and from buffers, and its grid."""
