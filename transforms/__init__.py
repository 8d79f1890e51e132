"""Thin Beam transforms, file readers and table schemas."""
