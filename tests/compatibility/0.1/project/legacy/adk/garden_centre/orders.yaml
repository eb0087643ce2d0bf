name: plant_orders
description: Takes orders for plants.
instruction: Check the stock, then confirm the order.
tools:
  - name: tools.in_stock
generate_content_config:
  max_tokens: 300
