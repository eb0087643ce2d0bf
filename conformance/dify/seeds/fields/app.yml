kind: app
app: {mode: workflow}
workflow:
  graph:
    nodes:
      - id: start
        data:
          type: start
          title: Start
          desc: Asks for a plant
          version: '1'
          variables:
            - {variable: plant, label: Plant, type: select, description: Its name, required: true, hide: false, default: pea, max_length: 48, options: [pea]}
            - {variable: photo, label: Photo, type: file, allowed_file_types: [image], allowed_file_extensions: [.png], allowed_file_upload_methods: [local_file]}
            - {variable: bed, label: Bed, type: json_object, json_schema: {type: object, required: [row]}}
      - id: end
        data:
          type: end
          outputs:
            - {variable: plant, value_selector: [start, plant], value_type: string}
    edges:
      - {source: start, target: end}
