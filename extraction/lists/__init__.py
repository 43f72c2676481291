"""The stages that read a list by rule: candidates, score, records, headings and fields."""
