name: clerk
instruction: Help the customer.
tools:
  - name: google_search
  - name: exit_loop
  - name: google.adk.tools.load_memory
  - name: shop.tools.price
  - name: shop.tools.make_tool
    args: {currency: euro}
  - name: AgentTool
    args:
      agent: {config_path: refunds.yaml}
      skip_summarization: true
      include_plugins: false
  - name: FunctionTool
    args: {func: shop.tools.price}
  - name: LongRunningFunctionTool
    args: {func: shop.tools.price}
  - name: VertexAiSearchTool
    args: {data_store_id: stores/one, max_results: 3}
  - name: ExampleTool
    args:
      examples:
        - input: {parts: [{text: Hello}]}
          output: [{role: model, parts: [{text: Welcome}]}]
