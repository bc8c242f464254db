"""What can be known of a program without running it: integer facts and value bounds."""
