kind: app
version: 0.4.0
app:
  name: orders
  mode: chat
model_config:
  model: {provider: langgenius/deepseek/deepseek, name: deepseek-chat, mode: chat}
  pre_prompt: Say where an order is.
