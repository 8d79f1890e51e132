"""Readers of labelled corpora, in their published formats."""
