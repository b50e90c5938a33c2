"""The comparison with the papers, as the Papers page and as files."""
