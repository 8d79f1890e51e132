"""What the commands share: options, the run around the graphs, and what the terminal shows."""
