name: refunds
instruction: Handle refunds.
model_code: {name: shop.parts.MODEL}
static_instruction:
  role: user
  parts:
    - text: Be fair.
    - file_data: {file_uri: files/policy, mime_type: text/plain}
