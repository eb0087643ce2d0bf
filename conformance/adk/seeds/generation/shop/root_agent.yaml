name: clerk
instruction: Help the customer.
generate_content_config:
  temperature: 0.2
  top_p: 0.9
  topK: 40
  presence_penalty: 0.1
  frequency_penalty: 0.1
  max_output_tokens: 500
  candidateCount: 1
  logprobs: 2
  seed: 7
  response_logprobs: true
  audio_timestamp: false
  enable_enhanced_civic_answers: false
  should_return_http_response: false
  automatic_continuation: false
  store: false
  response_mime_type: text/plain
  cached_content: caches/one
  media_resolution: MEDIA_RESOLUTION_LOW
  service_tier: standard
  continuation_token: abcd
  stop_sequences: [END]
  response_modalities: [TEXT]
  response_json_schema: {type: object}
  tools: null
  system_instruction: null
  response_schema: null
  safety_settings:
    - {category: HARM_CATEGORY_HARASSMENT, threshold: BLOCK_NONE, method: SEVERITY}
  thinking_config: {include_thoughts: true, thinking_budget: 100, thinking_level: LOW}
  http_options:
    api_version: v1
    base_url: null
    timeout: 1000
    headers: {X-Shop: north}
    retry_options: {attempts: 2, initial_delay: 1.5, http_status_codes: [429]}
  tool_config:
    function_calling_config: {mode: ANY, allowed_function_names: [price]}
  labels: {team: shop}
  routing_config:
    manual_mode: {model_name: gemini-2.5-flash}
  model_selection_config: {feature_selection_preference: BALANCED}
  speech_config:
    language_code: en
    voice_config:
      prebuilt_voice_config: {voice_name: Kore}
  automatic_function_calling: {disable: true, maximum_remote_calls: 3}
  image_config: {aspect_ratio: square}
  model_armor_config: {prompt_template_name: strict}
  audio_transcription_config: {language_codes: [en]}
  generation_output_config: {output_uri_prefix: out}
  cache_control: {}
