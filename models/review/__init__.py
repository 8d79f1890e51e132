"""Checks a run against a user's own answers on sampled pairs (Torabi Asr et al., section 5)."""
