"""The rules that apply the `[policy]` table of the settings."""
