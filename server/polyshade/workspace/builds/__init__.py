"""Turns files into builds: the texts that a compiler would really get."""
