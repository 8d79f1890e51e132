"""Files that carry records from one job to the next."""
