kind: app
version: 0.4.0
app:
  name: Frost desk
  mode: chatflow
workflow:
  graph:
    nodes:
      - id: "1760000000100"
        data:
          type: start
          title: Start
          variables:
            - {variable: degrees, label: Lowest temperature, type: number}
      - id: "1760000007411"
        data:
          type: llm
          title: Advise
          model: {provider: langgenius/openai/openai, name: gpt-6-luna, mode: chat}
          prompt_template:
            - role: user
              text: "It will be {{#1760000000100.degree#}} degrees. {{#sys.query#}}"
      - id: "1760000014722"
        data:
          type: if-else
          title: Mild night?
          cases:
            - case_id: mild
              logical_operator: and
              conditions:
                - {variable_selector: ["1760000000100", degrees], comparison_operator: ">=", value: "3"}
      - id: "1760000022033"
        data:
          type: answer
          title: Reply
          answer: "{{1760000007411.text}}"
    edges:
      - {source: "1760000000100", target: "1760000007411"}
      - {source: "1760000007411", target: "1760000014722"}
      - {source: "1760000014722", sourceHandle: else, target: "1760000022033"}
