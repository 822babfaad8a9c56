"""Editor features as plain records with offsets; nothing here knows LSP."""
