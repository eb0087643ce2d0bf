kind: app
version: 0.4.0
app:
  name: Seed orders
  mode: workflow
  description: Turns a gardener's wish list into an order.
workflow:
  environment_variables:
    - {name: SHOP, value_type: string, value: the village seed shop}
  features: {}
  graph:
    nodes:
      - id: start
        data:
          type: start
          title: Start
          variables:
            - {variable: wishes, label: Wish list, type: paragraph, required: true}
      - id: split
        data:
          type: code
          title: Split the list
          code_language: python3
          code: |
            def main(wishes: str) -> dict:
                plants = [line.strip() for line in wishes.splitlines() if line.strip()]
                return {"plants": plants, "count": len(plants)}
          variables:
            - {variable: wishes, value_selector: [start, wishes]}
          outputs:
            plants: {type: "array[string]"}
            count: {type: number}
      - id: any
        data:
          type: if-else
          title: Anything to order?
          cases:
            - case_id: some
              logical_operator: and
              conditions:
                - {variable_selector: [split, count], comparison_operator: ">", value: "0"}
      - id: write
        data:
          type: llm
          title: Write the order
          model: {provider: langgenius/openai/openai, name: gpt-6-luna, mode: chat}
          prompt_template:
            - role: user
              text: "Write a short order to {{#env.SHOP#}} for {{#split.plants#}}."
          context: {enabled: false}
      - id: ordered
        data:
          type: end
          title: Ordered
          outputs:
            - {variable: order, value_selector: [write, text]}
      - id: empty
        data:
          type: end
          title: Nothing to order
          outputs:
            - {variable: count, value_selector: [split, count]}
    edges:
      - {source: start, target: split}
      - {source: split, target: any}
      - {source: any, sourceHandle: some, target: write}
      - {source: any, sourceHandle: "false", target: empty}
      - {source: write, target: ordered}
