name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
tools:
  - name: price
    type: function
    description: Look up a price.
    defer_loading: true
    file: shop.py
    function: price
    parameters:
      item: {type: string}
  - name: greet
    type: prompt
    description: Greet someone.
    defer_loading: true
    template: Say hello to {{who}}.
    parameters:
      who: {type: string}
    model: {temperature: 1}
  - name: sum_up
    type: prompt
    description: Sum up a text.
    file: docs.md
    parameters:
      text: {}
