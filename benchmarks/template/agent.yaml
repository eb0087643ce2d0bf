# Decides on customers' requests to return goods.

name: returns-desk
description: Answers questions about returns, and decides the simple cases

model:
  provider: openai
  name: gpt-4o
  temperature: 0.2  # Decisions should be repeatable.
  max_tokens: 1200

instructions:
  file: prompt.md

response_format:
  type: object
  properties:
    decision:
      type: string
      enum: [refund, replace, credit, decline, escalate]
      description: What happens next
    reasons:
      type: array
      description: The clauses that the decision rests on
      items:
        type: object
        properties:
          clause:
            type: string
            description: The heading of the clause
          quote:
            type: string
            description: Its wording
    reply:
      type: string
      description: The answer to send to the customer
    confidence:
      type: number
      minimum: 0
      maximum: 1
  required:
    - decision
    - reply

tools:
  - type: vectorstore
    name: returns_policy
    description: Search the returns policy
    source: policy.md
    embedding_model: text-embedding-3-small
    database: main
    top_k: 5
    chunk_size: 400
    chunk_overlap: 50
    min_similarity_score: 0.7

  - type: vectorstore
    name: product_notes
    description: Search warranties and spare parts
    source: policy.md
    embedding_model: text-embedding-3-small
    database: main
    top_k: 3
    chunk_size: 400
    chunk_overlap: 50
    min_similarity_score: 0.6

evaluations:
  model:
    provider: openai
    name: gpt-4o
    temperature: 0.0
  metrics:
    - type: rag
      metric_type: faithfulness
      threshold: 0.8

    - type: rag
      metric_type: answer_relevancy
      threshold: 0.7

    - type: geval
      name: Fairness
      criteria: |
        The decision follows the policy, and gives the customer the benefit of any doubt.
        A good answer:
        1. Names the clause that applies
        2. Says what the customer has to do next
        3. Promises nothing that the policy does not
      evaluation_steps:
        - Is the right clause named?
        - Is the next step clear?
        - Is anything promised beyond the policy?
      evaluation_params:
        - input
        - actual_output
      threshold: 0.8

    - type: geval
      name: Tone
      criteria: |
        The reply is short, warm and free of legal language.
        It apologises only where the shop is at fault.
      evaluation_params:
        - actual_output
      threshold: 0.7

test_cases:
  - name: Unopened kettle
    input: "I bought a kettle 12 days ago and never opened it. Can I send it back?"
    ground_truth: "Yes. Unopened goods can be returned within 30 days for a full refund."
    expected_tools:
      - returns_policy

  - name: Late return
    input: "The shoes arrived seven weeks ago and they do not fit."
    ground_truth: "The 30 days have passed, so only store credit is possible."
    expected_tools:
      - returns_policy

  - name: Broken on arrival
    input: "Order 4711 arrived with a cracked screen."
    ground_truth: "Offer a replacement or a refund, and a prepaid label."
    expected_tools:
      - returns_policy

  - name: Gift without a receipt
    input: "I was given a scarf and have no receipt. What can I do?"
    ground_truth: "A gift can be exchanged or returned for store credit."
    expected_tools:
      - returns_policy

  - name: Refund timing
    input: "I posted the parcel on Monday. When will I get my money?"
    ground_truth: "Refunds are made within five working days of the parcel's arrival."
    expected_tools:
      - returns_policy

  - name: Warranty length
    input: "How long is the warranty on the coffee grinder?"
    ground_truth: "Kitchen appliances have a two-year warranty."
    expected_tools:
      - product_notes

  - name: Spare part
    input: "The lid of my blender is lost. Do I have to return the whole thing?"
    ground_truth: "No. Lids are sold as spare parts."
    expected_tools:
      - product_notes

  - name: Hygiene goods
    input: "Can I return earphones that I tried once?"
    ground_truth: "No. Opened hygiene goods cannot be returned unless they are faulty."
    expected_tools:
      - returns_policy

  - name: Bulky item
    input: "The wardrobe is too large for the hall. Will you collect it?"
    ground_truth: "Bulky goods are collected for a fee, which is taken from the refund."
    expected_tools:
      - returns_policy

  - name: Wrong colour
    input: "You sent the blue lamp but I ordered the green one."
    ground_truth: "Apologise, send the right lamp, and give a prepaid label."
    expected_tools:
      - returns_policy

observability:
  enabled: true
  service_name: returns-desk
  traces:
    enabled: true
    sample_rate: 0.5
  metrics:
    enabled: true
    export_interval_ms: 10000
  logs:
    enabled: true
    level: INFO
  exporters:
    otlp:
      enabled: true
      endpoint: http://localhost:4317
      protocol: grpc
