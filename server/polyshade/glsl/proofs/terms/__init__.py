"""Integer terms and formulas, with their ranges, values and spellings."""
