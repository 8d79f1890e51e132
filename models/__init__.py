"""Everything that needs no Beam: records, text, the encoder, linking, metrics and training."""
