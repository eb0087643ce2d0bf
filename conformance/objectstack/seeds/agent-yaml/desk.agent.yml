name: tram_desk
label: Tram Desk
role: Clerk
instructions: Give departure times.
avatar: tram.png
surface: ask
skills:
- timetable
active: true
access:
- staff
permissions:
- chat
model:
  provider: azure_openai
  model: gpt-4o
  temperature: 2
  maxTokens: 1
  topP: 0.9
planning:
  maxIterations: 100
lifecycle:
  id: trip
  description: One enquiry.
  contextSchema:
    stop: string
  initial: asking
  'on':
    CANCEL: done
  states:
    asking:
      type: compound
      initial: stop
      entry:
      - greet
      - type: log
        params:
          level: info
      exit:
      - thank
      meta:
        label: Asking
        description: Finds the stop.
        color: blue
        aiInstructions: Be brief.
      'on':
        FOUND:
          target: done
          cond: known
          actions:
          - note
          description: Ends.
        LOST:
        - target: done
          cond:
            type: tired
      states:
        stop:
          always:
          - target: done
            cond: late
    done:
      type: final
