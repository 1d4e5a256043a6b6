"""Speed and interval-coverage measurements."""
