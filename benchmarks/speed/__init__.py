"""Times the whole build beside the usual notebook."""
