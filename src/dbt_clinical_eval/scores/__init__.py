"""Calibration and net benefit, from counts of scores. Every function works on all groups at once."""
