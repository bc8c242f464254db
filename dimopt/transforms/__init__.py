"""Restructurings as plain functions, shared by passes and transform ops."""
