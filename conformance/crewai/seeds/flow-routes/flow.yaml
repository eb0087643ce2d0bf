schema: crewai.flow/v1
name: Loans
methods:
  count:
    description: Count the days.
    start: true
    do: {call: expression, expr: state.days}
  judge:
    listen: count
    router: true
    emit: [late, early]
    do: {call: expression, expr: "outputs.count > 14 ? 'late' : 'early'"}
  remind:
    listen: {or: [late, {and: [count, early]}]}
    persist: {enabled: false, verbose: false}
    human_feedback: {message: Send it, emit: [send], default_outcome: send, learn: false, metadata: {}}
    do: {call: script, language: python, code: return 1}
