"""Training of the encoder, the chain model and the linker."""
