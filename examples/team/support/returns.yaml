name: returns
model:
  provider: openai
  name: gpt-6-luna
instructions:
  inline: Arrange the return of a parcel.
