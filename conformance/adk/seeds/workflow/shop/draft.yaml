name: draft
instruction: Draft the order.
output_schema: {name: shop.steps.Order}
