"""How the stages are doing: each process publishes heartbeats, and the server adds them up."""
