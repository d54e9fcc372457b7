"""Tool calls in private mode: real values go into the arguments, and the results are masked or reviewed."""
