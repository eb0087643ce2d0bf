kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
      - id: post
        data:
          type: http-request
          method: post
          url: https://seeds.invalid/orders
          authorization: {type: api-key, config: {type: custom, api_key: '{{#sys.user_id#}}', header: X-User}}
          headers: 'Accept:text/plain'
          params: ''
          body:
            type: form-data
            data: [{key: photo, type: file, value: '', file: [sys, files]}]
          timeout: {connect: 5, read: 5, write: 5}
          ssl_verify: true
          error_strategy: fail-branch
      - id: get
        data:
          type: http-request
          method: GET
          url: https://seeds.invalid/stock
          authorization: {type: no-auth, config: null}
          headers: ''
          params: 'page:1'
          body: {type: raw-text, data: peas}
    edges:
      - {source: start, target: post}
      - {source: post, sourceHandle: fail-branch, target: get}
