kind: app
version: 0.4.0
app:
  name: orders
  mode: workflow
workflow:
  features: {}
  graph:
    nodes:
      - id: start
        data: {type: start, title: Start, variables: [{variable: order, label: Order, type: text-input}]}
      - id: trace
        data:
          type: llm
          title: Trace
          model: {provider: langgenius/deepseek/deepseek, name: deepseek-chat, mode: chat}
          prompt_template: [{role: user, text: "Say where {{#start.order#}} is."}]
          context: {enabled: false}
      - id: end
        data: {type: end, title: End, outputs: [{variable: place, value_selector: [trace, text]}]}
    edges:
      - {source: start, target: trace}
      - {source: trace, target: end}
