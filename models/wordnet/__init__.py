"""WordNet as event classes, and the clustering algorithm of Torabi Asr et al."""
