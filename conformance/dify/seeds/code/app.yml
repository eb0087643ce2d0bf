kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: code
        data:
          type: code
          code_language: python3
          code: |
            def main(user):
                return {"card": {"owner": user}}
          variables: [{variable: user, value_selector: [sys, user_id]}]
          outputs:
            card: {type: object, children: {owner: {type: string}}}
          dependencies: [{name: httpx, version: '0.28'}]
      - id: template
        data:
          type: template-transform
          template: 'For {{ card.owner }}'
          variables: [{variable: card, value_selector: [code, card]}]
    edges:
      - {source: start, target: code}
      - {source: code, target: template}
