"""The rules that serve every dialect. Every run imports them, so their scanners are imported on first use."""
