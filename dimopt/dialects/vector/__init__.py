"""Vectors of fixed or scalable size: their arithmetic, their masks and their memory accesses."""
