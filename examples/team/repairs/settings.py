MODEL = "gemini-3.1-flash-lite"
