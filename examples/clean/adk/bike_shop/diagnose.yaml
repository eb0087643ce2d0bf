name: diagnose
model: gemini-3.5-flash
instruction: Name the one part that most likely causes the rider's trouble.
output_key: faulty_part
generate_content_config:
  temperature: 0.2
