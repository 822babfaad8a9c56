"""What is on disk: texts, walks, languages and who includes whom."""
