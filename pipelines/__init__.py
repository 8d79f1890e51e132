"""Commands: options in, pipeline graph out."""
