"""The work of the steps on a PowerPoint file."""
