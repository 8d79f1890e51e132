"""How a graph runs: on this machine, on Flink or on Dataflow."""
