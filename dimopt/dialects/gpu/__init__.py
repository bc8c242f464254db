"""GPU kernels, their launches, and the ids of the threads that run them."""
