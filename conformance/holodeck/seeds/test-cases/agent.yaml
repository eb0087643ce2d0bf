name: helper
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Answer briefly.
test_cases:
  - name: Price
    input: What does tea cost?
    ground_truth: Three euros.
    retrieval_context: [Tea costs three euros.]
    expected_tools:
      - search
      - name: price
        count: 1
        args:
          item: {fuzzy: tea}
          shop: {regex: ^north}
          amount: 2
    files:
      - path: docs.md
        type: text
        description: The manual.
        sheet: Prices
        range: A1:B2
        pages: [1]
        cache: true
      - url: https://example.invalid/a.pdf
        type: pdf
    evaluations:
      - {metric: bleu}
      - {name: Tone, criteria: It is polite.}
      - {metric_type: faithfulness}
      - {grader: "graders:exact"}
      - {type: rag, metric_type: answer_relevancy}
