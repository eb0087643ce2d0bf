name: returns
model:
  provider: openai
  name: gpt-4o
instructions:
  inline: Arrange the return of a parcel.
