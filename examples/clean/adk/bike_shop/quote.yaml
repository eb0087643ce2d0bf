name: quote
model: gemini-3.5-flash
instruction: |
  Look up the price of {faulty_part}.
  Give the rider a quote in one sentence.
tools:
  - name: bike_shop.tools.part_price
